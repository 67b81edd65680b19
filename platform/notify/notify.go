// Package notify shows desktop notifications. They never take focus, and their text is always passed as data.
package notify

import (
	"context"
	"fmt"
	"strings"
	"time"
)

const (
	appName = "Studio Sidecar"
	timeout = 10 * time.Second
)

// Send shows a notification. It fails where there is no desktop, which most callers can ignore.
func Send(ctx context.Context, title, body string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := send(ctx, sendable(title), sendable(body)); err != nil {
		return fmt.Errorf("show a notification: %w", err)
	}
	return nil
}

// sendable replaces what neither D-Bus nor a command line can carry.
func sendable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
