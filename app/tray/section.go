// Package tray is the icon and menu that the hub shows. It is a client of the hub like any other face.
package tray

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/platform/launch"
	"studio-sidecar/platform/layout"
)

// item is one line of the menu. With no click and no items, it is only text.
type item struct {
	title string
	// key tells apart items that read the same but act on different things.
	key string
	// checked is nil for an item with no checkbox.
	checked *bool
	// click returns a sentence that says what it did, which is shown, as an error is.
	// It may return none when the result is plain to see.
	click func(context.Context) (string, error)
	items []item
}

// part is what a section adds to the tray.
type part struct {
	items []item
	// state and status are the icon and the menu's first line. The part with the highest state gives both.
	state  icon.State
	status string
}

// section is a group of the menu's lines. It is built at the start, and again only when one of its topics fires.
type section struct {
	topics []string
	build  func(context.Context) (part, error)
}

// session is what sections act through.
type session struct {
	hub *hubclient.Client
	dir statedir.Dir
	// stop ends the hub.
	stop func()
}

// call runs an operation as the person.
func call[Out any](ctx context.Context, s *session, name string, in any) (Out, error) {
	return hubclient.Call[Out](ctx, s.hub, name, in, hubclient.Hooks{})
}

// windowProgram finds the desktop build beside this program, behind the link that may have put that on PATH.
func windowProgram() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	return exec.LookPath(layout.Window(self))
}

// openWindow is a click that shows the window at a screen, or where it was when screen is empty.
func (s *session) openWindow(screen string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		program, err := windowProgram()
		if err == nil {
			_, err = launch.Detached(launch.Command{Path: program, Args: []string{"--screen", screen}, Foreground: true})
		}
		if err != nil {
			return "", problem.New("no_window", "The window cannot be opened: %v.", err).WithFix("Install Studio Sidecar again.")
		}
		return "", nil
	}
}
