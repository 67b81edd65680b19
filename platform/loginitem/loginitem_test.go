package loginitem

import (
	"os"
	"runtime"
	"testing"
)

func TestTheItemIsWrittenRecognisedAndRemoved(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Setenv("HOME", t.TempDir())
		t.Setenv("XDG_CONFIG_HOME", "")
	} else if os.Getenv("WINEPREFIX") == "" {
		t.Skip("it writes to the registry, so it runs only in a throwaway Wine prefix")
	}
	command, moved := Command{"/my apps/sidecar", "start"}, Command{"/elsewhere/sidecar", "start"}
	if command.Enabled() {
		t.Fatal("it is enabled from the start")
	}
	if err := command.Enable(); err != nil || !command.Enabled() || moved.Enabled() {
		t.Fatalf("after enabling: %v, this copy %t, another copy %t", err, command.Enabled(), moved.Enabled())
	}
	for range 2 {
		if err := Disable(); err != nil || command.Enabled() {
			t.Fatalf("after disabling: %v, enabled %t", err, command.Enabled())
		}
	}
}
