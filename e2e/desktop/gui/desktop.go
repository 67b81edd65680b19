package gui

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"studio-sidecar/e2e/harness"
)

const (
	accessibilityRegistry = "/usr/libexec/at-spi2-registryd"
	trayHost              = "org.kde.StatusNotifierWatcher"
)

// Desktop is a Linux desktop of a world's own: a display, a window manager, a session bus and a keychain.
// The test plays the panel, which hosts the tray and shows notifications.
type Desktop struct {
	world         *harness.World
	bus           *dbus.Conn
	windowProgram string

	mu            sync.Mutex
	trayOwner     string
	notifications []string
}

// StartDesktop gives the world a desktop. A hub started after it shows a tray.
func StartDesktop(t *testing.T, w *harness.World) *Desktop {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the real window and tray are driven through X11 and D-Bus")
	}
	d := &Desktop{world: w}
	var err error
	d.windowProgram, err = buildWindow(w.Binaries.Sidecar)
	must(t, err)

	// A socket's path must be short, and a test's own folder has a long name.
	runtimeDir, err := os.MkdirTemp("", "desktop")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(runtimeDir) })
	w.Setenv("XDG_RUNTIME_DIR", runtimeDir)
	w.Setenv("DISPLAY", ":"+d.serve("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"))

	config := filepath.Join(harness.Root(), "e2e", "desktop", "gui", "testdata", "bus.conf")
	address := d.serve("dbus-daemon", "--config-file", config, "--address", "unix:path="+filepath.Join(runtimeDir, "bus"), "--print-address")
	w.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	d.bus, err = dbus.Connect(address)
	must(t, err)
	t.Cleanup(func() { _ = d.bus.Close() })
	d.playPanel(address)

	keyring := w.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("test")
	w.Start(keyring)
	w.Start(w.Command(accessibilityRegistry))
	d.serve("openbox", "--sm-disable", "--startup", "echo ready")
	harness.Eventually(t, "the desktop's services start", func() bool {
		return d.hasOwner("org.freedesktop.secrets") && d.hasOwner("org.a11y.atspi.Registry")
	})
	return d
}

// serve starts a server, and returns the first line that it prints.
func (d *Desktop) serve(program string, args ...string) string {
	t := d.world.T
	t.Helper()
	server := d.world.Start(d.world.Command(program, args...))
	// An orderly end lets it remove its sockets.
	t.Cleanup(func() {
		_ = server.Command.Process.Signal(syscall.SIGTERM)
		<-server.Exited
	})
	harness.Eventually(t, program+" starts", func() bool {
		if !server.Running() {
			t.Fatalf("%s exited: %s", program, server.Stderr.String())
		}
		return strings.Contains(server.Stdout.String(), "\n")
	})
	line, _, _ := strings.Cut(server.Stdout.String(), "\n")
	return line
}

func (d *Desktop) hasOwner(name string) (owned bool) {
	_ = d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
	return owned
}

func (d *Desktop) playPanel(busAddress string) {
	t := d.world.T
	services := map[string]map[string]any{
		"org.a11y.Bus": {
			"GetAddress": func() (string, *dbus.Error) { return busAddress, nil },
		},
		trayHost: {
			"RegisterStatusNotifierItem": func(sender dbus.Sender, _ string) *dbus.Error {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.trayOwner = string(sender)
				return nil
			},
		},
		"org.freedesktop.Notifications": {
			"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body", "body-markup"}, nil },
			"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.notifications = append(d.notifications, title+"\n"+body)
				return uint32(len(d.notifications)), nil
			},
		},
	}
	for name, path := range map[string]dbus.ObjectPath{
		"org.a11y.Bus":                  "/org/a11y/bus",
		trayHost:                        "/StatusNotifierWatcher",
		"org.freedesktop.Notifications": "/org/freedesktop/Notifications",
	} {
		must(t, d.bus.ExportMethodTable(services[name], path, name))
		_, err := d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
		must(t, err)
	}
}

// RemovePanel leaves the desktop with no place for a tray icon, as plain GNOME is.
func (d *Desktop) RemovePanel() {
	_, err := d.bus.ReleaseName(trayHost)
	must(d.world.T, err)
}

// Notified waits for a notification whose title or body holds this text.
func (d *Desktop) Notified(text string) {
	d.world.T.Helper()
	waitFor(d.world.T, "a notification that says "+text, func() (bool, string) {
		d.mu.Lock()
		defer d.mu.Unlock()
		all := strings.Join(d.notifications, "\n")
		return strings.Contains(all, text), all
	})
}

// tryX runs a program that acts on the display, and returns what it printed.
func (d *Desktop) tryX(program string, args ...string) (string, error) {
	command := exec.CommandContext(d.world.T.Context(), program, args...)
	command.Env = d.world.Env
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (d *Desktop) x(program string, args ...string) string {
	d.world.T.Helper()
	output, err := d.tryX(program, args...)
	if err != nil {
		d.world.T.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}

// waitFor is harness.Eventually that, on failure, also says what there was to see instead.
func waitFor(t harness.T, what string, look func() (found bool, seen string)) {
	t.Helper()
	var found bool
	var seen string
	defer func() {
		if !found {
			t.Logf("instead there was:\n%s", seen)
		}
	}()
	harness.Eventually(t, what, func() bool {
		found, seen = look()
		return found
	})
}
