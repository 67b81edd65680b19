package desktop

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	trayHost     = "org.kde.StatusNotifierWatcher"
	probeTimeout = 2 * time.Second
)

// SessionBus connects to the session's D-Bus until ctx ends. It never starts a bus, as the library's default would.
func SessionBus(ctx context.Context) (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, fmt.Errorf("connect to the session bus: %w", err)
	}
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("join the session bus: %w", err)
	}
	return conn, nil
}

func canShowTray() bool {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	conn, err := SessionBus(ctx)
	if err != nil {
		return false
	}
	var hosted bool
	err = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, trayHost).Store(&hosted)
	return err == nil && hosted
}
