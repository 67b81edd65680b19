package layout_test

import (
	"path/filepath"
	"testing"

	"studio-sidecar/platform/layout"
)

func TestEachProgramFindsTheOther(t *testing.T) {
	const app = "/Applications/Renamed.app/Contents/"
	for light, window := range map[string]string{
		filepath.FromSlash("/usr/bin/studio-sidecar"):                         filepath.FromSlash("/usr/bin/studio-sidecar-window"),
		filepath.FromSlash("/my apps/studio-sidecar.exe"):                     filepath.FromSlash("/my apps/studio-sidecar-window.exe"),
		app + "Helpers/Studio Sidecar Tray.app/Contents/MacOS/studio-sidecar": app + "MacOS/studio-sidecar-window",
	} {
		if layout.Light(window) != light || layout.Light(light) != light || layout.Window(light) != window {
			t.Errorf("%s leads to %s, and %s to %s", window, layout.Light(window), light, layout.Window(light))
		}
	}
}
