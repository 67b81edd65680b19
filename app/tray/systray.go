//go:build !darwin || cgo

package tray

import (
	"runtime"
	"time"

	"fyne.io/systray"

	"studio-sidecar/app/icon"
)

const (
	builtIn = true
	// readyLimit covers a tray that never came up, which the library only logs.
	readyLimit = 2 * time.Second
)

// show runs the tray until served closes. If the OS ends the tray first, as at logout, it stops the hub and waits.
func show(follow, stop func(), served <-chan struct{}) {
	ready := make(chan struct{})
	go func() {
		<-served
		select {
		case <-ready:
		case <-time.After(readyLimit):
		}
		systray.Quit()
	}()
	if runtime.GOOS == "linux" {
		// This names the item there. On macOS it would be text in the menu bar.
		systray.SetTitle(appName)
	}
	systray.Run(func() {
		setIcon(icon.Idle)
		close(ready)
		go follow()
	}, func() {
		stop()
		<-served
	})
}

func draw(status string, groups [][]item, click func(item)) {
	systray.SetTooltip(appName + ": " + status)
	systray.ResetMenu()
	for i, group := range groups {
		if i > 0 {
			systray.AddSeparator()
		}
		for _, it := range group {
			add(nil, it, click)
		}
	}
}

func setIcon(state icon.State) {
	switch runtime.GOOS {
	case "windows":
		systray.SetIcon(icon.ICO(icon.Tray(state, 16), icon.Tray(state, 24), icon.Tray(state, 32)))
	case "darwin":
		template := icon.PNG(icon.Template(state, 32))
		systray.SetTemplateIcon(template, template)
	default:
		systray.SetIcon(icon.PNG(icon.Tray(state, 48)))
	}
}

func add(parent *systray.MenuItem, it item, click func(item)) {
	addPlain, addCheckbox := systray.AddMenuItem, systray.AddMenuItemCheckbox
	if parent != nil {
		addPlain, addCheckbox = parent.AddSubMenuItem, parent.AddSubMenuItemCheckbox
	}
	var added *systray.MenuItem
	if title := label(it.title, runtime.GOOS); it.checked == nil {
		added = addPlain(title, "")
	} else {
		added = addCheckbox(title, "", *it.checked)
	}
	if it.click != nil {
		// The next redraw closes the channel.
		go func() {
			for range added.ClickedCh {
				click(it)
			}
		}()
	} else if len(it.items) == 0 {
		added.Disable()
	}
	for _, child := range it.items {
		add(added, child, click)
	}
}
