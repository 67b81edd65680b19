package gui

import (
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// menuLine is one line of the tray's menu, as D-Bus describes it.
type menuLine struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// menuEntry is a line under its whole path: "Parent > Child".
type menuEntry struct {
	id   int32
	path string
}

func (d *Desktop) trayObject(path dbus.ObjectPath) dbus.BusObject {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.bus.Object(d.trayOwner, path)
}

func (d *Desktop) readMenu() []menuEntry {
	var revision uint32
	var root menuLine
	menu := d.trayObject("/StatusNotifierItem/menu")
	// The bus would drop our connection for a call with no destination.
	if menu.Destination() == "" {
		return nil
	}
	call := menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{})
	if call.Store(&revision, &root) != nil {
		return nil
	}
	return flatten(root, "")
}

func flatten(parent menuLine, prefix string) (entries []menuEntry) {
	for _, child := range parent.Children {
		var line menuLine
		_ = dbus.Store([]any{child.Value()}, &line)
		if label, found := line.Properties["label"].Value().(string); found {
			path := prefix + strings.ReplaceAll(label, "__", "_")
			entries = append(append(entries, menuEntry{line.ID, path}), flatten(line, path+" > ")...)
		}
	}
	return entries
}

// TrayMenu returns the menu's lines, those of submenus as "Parent > Child".
func (d *Desktop) TrayMenu() string { return listed(d.readMenu()) }

func listed(entries []menuEntry) string {
	var text strings.Builder
	for _, entry := range entries {
		text.WriteString(entry.path + "\n")
	}
	return text.String()
}

// TrayShows waits until the menu holds this text.
func (d *Desktop) TrayShows(text string) {
	d.world.T.Helper()
	waitFor(d.world.T, "the tray shows "+text, func() (bool, string) {
		menu := d.TrayMenu()
		return strings.Contains(menu, text), menu
	})
}

// ClickTray clicks the first line whose path ends like this: "Quit", or "Cursor > Register".
func (d *Desktop) ClickTray(ending string) {
	d.world.T.Helper()
	// stillFor outlasts the redraws that follow the last action, one for each section that it changed.
	const stillFor = 500 * time.Millisecond
	var before []menuEntry
	var since time.Time
	waitFor(d.world.T, "the tray offers "+ending, func() (bool, string) {
		menu := d.readMenu()
		// A redraw gives every line a new id, so wait until the menu stands still.
		if !slices.Equal(menu, before) {
			before, since = menu, time.Now()
		}
		settled := time.Since(since) > stillFor
		index := slices.IndexFunc(menu, func(entry menuEntry) bool { return strings.HasSuffix(entry.path, ending) })
		if index < 0 || !settled {
			return false, listed(menu)
		}
		// Quit may end the tray before it replies.
		_ = d.trayObject("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", 0, menu[index].id, "clicked", dbus.MakeVariant(""), uint32(0))
		return true, ""
	})
}

// TrayIcon returns the icon's pixels, to be compared with those of another moment.
func (d *Desktop) TrayIcon() string {
	d.world.T.Helper()
	pixels, err := d.trayObject("/StatusNotifierItem").GetProperty("org.kde.StatusNotifierItem.IconPixmap")
	must(d.world.T, err)
	return pixels.String()
}
