// Package layout finds each of the two programs from the other. They share a folder, except in the macOS app.
package layout

import (
	"path/filepath"
	"strings"
)

const (
	lightName  = "studio-sidecar"
	windowName = "studio-sidecar-window"

	// The light build has a bundle of its own, so that the tray has no Dock icon.
	lightInApp  = ".app/Contents/Helpers/Studio Sidecar Tray.app/Contents/MacOS/" + lightName
	windowInApp = ".app/Contents/MacOS/" + windowName
)

// Light returns the light build that belongs to a program, which may be that program.
func Light(program string) string {
	if app, inApp := strings.CutSuffix(program, windowInApp); inApp {
		return app + lightInApp
	}
	folder, name := filepath.Split(program)
	return folder + strings.Replace(name, windowName, lightName, 1)
}

// Window returns where the desktop build that belongs to a light build would be.
func Window(light string) string {
	if app, inApp := strings.CutSuffix(light, lightInApp); inApp {
		return app + windowInApp
	}
	name := windowName
	if strings.EqualFold(filepath.Ext(light), ".exe") {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(light), name)
}
