package gui

import (
	"strings"

	"github.com/godbus/dbus/v5"
)

const atspi = "org.a11y.atspi."

// accessible is one element of a window, as a screen reader finds it.
type accessible struct {
	Owner string
	Path  dbus.ObjectPath
}

// element is what was read of one.
type element struct {
	object     dbus.BusObject
	name, text string
}

// readElements walks every open window. What vanishes during the walk is left out.
func (d *Desktop) readElements() []element {
	return d.walk(accessible{atspi + "Registry", "/org/a11y/atspi/accessible/root"})
}

func (d *Desktop) walk(node accessible) []element {
	found := element{object: d.bus.Object(node.Owner, node.Path)}
	_ = found.object.StoreProperty(atspi+"Accessible.Name", &found.name)
	_ = found.object.Call(atspi+"Text.GetText", 0, int32(0), int32(-1)).Store(&found.text)
	// GetChildren would stop at the webview, whose content is in another process.
	var children int32
	_ = found.object.StoreProperty(atspi+"Accessible.ChildCount", &children)
	elements := []element{found}
	for index := range children {
		var child accessible
		if found.object.Call(atspi+"Accessible.GetChildAtIndex", 0, index).Store(&child) == nil {
			elements = append(elements, d.walk(child)...)
		}
	}
	return elements
}

func readAloud(elements []element) string {
	var text strings.Builder
	for _, each := range elements {
		// U+FFFC stands for a child element.
		if line := strings.TrimSpace(strings.ReplaceAll(each.name+" "+each.text, "\uFFFC", "")); line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// usable reports whether the element is a control that is enabled.
func (e element) usable() bool {
	const enabled, focusable = 1 << 8, 1 << 11
	var states []uint32
	err := e.object.Call(atspi+"Accessible.GetState", 0).Store(&states)
	return err == nil && states[0]&enabled != 0 && states[0]&focusable != 0
}

// centre is where the element is in its window.
func (e element) centre() (x, y int, err error) {
	const inWindow = uint32(1)
	var box struct{ X, Y, Width, Height int32 }
	err = e.object.Call(atspi+"Component.GetExtents", 0, inWindow).Store(&box)
	return int(box.X + box.Width/2), int(box.Y + box.Height/2), err
}

func (e element) scrollIntoView() error {
	const anywhere = uint32(6)
	return e.object.Call(atspi+"Component.ScrollTo", 0, anywhere).Err
}
