package notify_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"studio-sidecar/platform/notify"
)

func TestTextArrivesAsText(t *testing.T) {
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--session", "--print-address", "--address", "unix:path="+filepath.Join(t.TempDir(), "bus"))
	output, _ := daemon.StdoutPipe()
	if err := daemon.Start(); err != nil {
		t.Skipf("there is no D-Bus to test against: %v", err)
	}
	t.Cleanup(func() { _ = daemon.Wait() })
	address, _ := bufio.NewReader(output).ReadString('\n')
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))

	server, err := dbus.ConnectSessionBus(dbus.WithContext(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	const name = "org.freedesktop.Notifications"
	shown := make(chan string, 1)
	methods := map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			shown <- title + "|" + body
			return 1, nil
		},
	}
	if err := server.ExportMethodTable(methods, "/org/freedesktop/Notifications", name); err != nil {
		t.Fatal(err)
	}
	if _, err := server.RequestName(name, 0); err != nil {
		t.Fatal(err)
	}

	if err := notify.Send(t.Context(), "<b>\x00", "<a href='x'>R&D</a>\xff"); err != nil {
		t.Fatal(err)
	}
	if got, want := <-shown, "<b>\uFFFD|&lt;a href='x'&gt;R&amp;D&lt;/a&gt;\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoBusIsAnError(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "none"))
	if notify.Send(t.Context(), "title", "body") == nil {
		t.Error("it claimed to have shown a notification")
	}
}
