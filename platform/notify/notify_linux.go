package notify

import (
	"context"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"studio-sidecar/platform/desktop"
)

const (
	service       = "org.freedesktop.Notifications"
	defaultExpiry = int32(-1)
)

func send(ctx context.Context, title, body string) error {
	conn, err := desktop.SessionBus(ctx)
	if err != nil {
		return err
	}
	server := conn.Object(service, "/org/freedesktop/Notifications")

	var capabilities []string
	if err := server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return err
	}
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	return server.CallWithContext(ctx, service+".Notify", 0,
		appName, uint32(0), "studio-sidecar", title, body, []string{}, map[string]dbus.Variant{}, defaultExpiry).Err
}
