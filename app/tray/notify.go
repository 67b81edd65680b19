package tray

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/settings"
	"studio-sidecar/platform/notify"
)

// notify shows a notification, unless the person has turned them off.
func (s *session) notify(ctx context.Context, title, body string) error {
	if values, err := call[settings.Values](ctx, s, "settings_get", catalog.None{}); err == nil && !values.Notifications {
		return nil
	}
	return notify.Send(ctx, title, body)
}
