package gui

import (
	"os"
	"strconv"
	"strings"

	"studio-sidecar/e2e/harness"
)

const windowTitle = "^Studio Sidecar$"

// Window is the real window. It is read as a screen reader does, and worked with the real pointer and keys.
type Window struct {
	desktop *Desktop
	id      string
}

// Launch starts the desktop build, as a double click does.
func (d *Desktop) Launch(args ...string) *harness.Process {
	d.world.T.Helper()
	return d.world.Start(d.world.Command(d.windowProgram, args...))
}

// WindowIDs lists our windows that are on the screen.
func (d *Desktop) WindowIDs() []string {
	ids, err := d.tryX("xdotool", "search", "--onlyvisible", "--name", windowTitle)
	if err != nil {
		return nil
	}
	return strings.Fields(ids)
}

// Window waits until our window is on the screen.
func (d *Desktop) Window() *Window {
	d.world.T.Helper()
	var ids []string
	harness.Eventually(d.world.T, "the window appears", func() bool {
		ids = d.WindowIDs()
		return len(ids) > 0
	})
	return &Window{desktop: d, id: ids[0]}
}

// See waits until the window shows this text.
func (w *Window) See(text string) {
	w.desktop.world.T.Helper()
	waitFor(w.desktop.world.T, "the window shows "+text, func() (bool, string) {
		shown := readAloud(w.desktop.readElements())
		return strings.Contains(shown, text), shown
	})
}

// Click clicks the first button or field with this name.
func (w *Window) Click(name string) {
	w.desktop.world.T.Helper()
	x, y := w.Find(name)
	w.desktop.x("xdotool", "mousemove", "--window", w.id, strconv.Itoa(x), strconv.Itoa(y), "click", "1")
	// A pointer left resting would bring up tooltips.
	w.desktop.x("xdotool", "mousemove", "--window", w.id, "100", "450")
}

// Find waits until a button or field with this name is enabled and has stopped moving, and returns its centre.
func (w *Window) Find(name string) (lastX, lastY int) {
	w.desktop.world.T.Helper()
	waitFor(w.desktop.world.T, "the window offers "+name, func() (bool, string) {
		elements := w.desktop.readElements()
		for _, each := range elements {
			if each.name == name && each.usable() && each.scrollIntoView() == nil {
				x, y, err := each.centre()
				settled := err == nil && x == lastX && y == lastY
				lastX, lastY = x, y
				return settled, "it kept moving"
			}
		}
		return false, readAloud(elements)
	})
	return lastX, lastY
}

// Type types into the field that has focus.
func (w *Window) Type(text string) {
	w.desktop.world.T.Helper()
	w.desktop.x("xdotool", "type", "--delay", "2", "--", text)
}

// Press presses keys, by their X11 names: "Return", "ctrl+v".
func (w *Window) Press(keys ...string) {
	w.desktop.world.T.Helper()
	w.desktop.x("xdotool", append([]string{"windowactivate", "--sync", w.id, "key"}, keys...)...)
}

// Close clicks the title bar's close button, and waits until the window is gone.
func (w *Window) Close() {
	w.desktop.world.T.Helper()
	width, _, _ := strings.Cut(w.Size(), "x")
	w.desktop.x("xdotool", "mousemove", "--window", w.id, width, "0", "mousemove_relative", "--", "-10", "-10", "click", "1")
	harness.Eventually(w.desktop.world.T, "the window closes", func() bool { return len(w.desktop.WindowIDs()) == 0 })
}

// Resize sets the window's size.
func (w *Window) Resize(width, height int) {
	w.desktop.world.T.Helper()
	w.desktop.x("xdotool", "windowsize", "--sync", w.id, strconv.Itoa(width), strconv.Itoa(height))
}

// Size returns the window's size, as in "900x600".
func (w *Window) Size() string {
	w.desktop.world.T.Helper()
	_, size, _ := strings.Cut(w.desktop.x("xdotool", "getwindowgeometry", w.id), "Geometry: ")
	return size
}

// Drop drags files from another program onto the window. While they hover, the window must show the given text.
func (w *Window) Drop(hoverText string, paths ...string) {
	world := w.desktop.world
	world.T.Helper()
	program, err := buildDragSource()
	must(world.T, err)
	source := world.Start(world.Command(program, paths...))
	id := strings.Fields(w.desktop.x("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Drag source$"))[0]
	w.desktop.x("xdotool", "mousemove", "--window", id, "30", "30", "mousedown", "1", "mousemove_relative", "15", "15", "mousemove_relative", "15", "15")
	wiggle := 0
	waitFor(world.T, "the window offers to take the files", func() (bool, string) {
		wiggle = 1 - wiggle
		w.desktop.x("xdotool", "mousemove", "--window", w.id, strconv.Itoa(600+wiggle), "40")
		shown := readAloud(w.desktop.readElements())
		return strings.Contains(shown, hoverText), shown
	})
	w.desktop.x("xdotool", "mouseup", "1")
	harness.Eventually(world.T, "the drag ends", func() bool { return !source.Running() })
}

// Screenshot saves build/cache/screenshots/<name>.png.
func (w *Window) Screenshot(name string) {
	w.desktop.world.T.Helper()
	must(w.desktop.world.T, os.MkdirAll(cachePath("screenshots"), 0o755))
	w.desktop.x("import", "-window", w.id, cachePath("screenshots", name+".png"))
}
