//go:build desktop

package window

import (
	"context"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// wailsShell is the real window. Its methods wait until Wails has made it.
type wailsShell struct {
	made   chan struct{}
	ctx    context.Context
	closed atomic.Bool
}

func newWailsShell() *wailsShell { return &wailsShell{made: make(chan struct{})} }

func (s *wailsShell) started(ctx context.Context) {
	s.ctx = ctx
	close(s.made)
}

func (s *wailsShell) window() context.Context {
	<-s.made
	return s.ctx
}

func (s *wailsShell) Emit(signal string, value any) { runtime.EventsEmit(s.window(), signal, value) }

func (s *wailsShell) Show() {
	runtime.WindowShow(s.window())
	runtime.WindowUnminimise(s.window())
}

func (s *wailsShell) Close() {
	if !s.closed.Swap(true) {
		runtime.Quit(s.window())
	}
}

func (s *wailsShell) PickFiles(title string) ([]string, error) {
	return runtime.OpenMultipleFilesDialog(s.window(), runtime.OpenDialogOptions{Title: title})
}

func (s *wailsShell) PickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(s.window(), runtime.OpenDialogOptions{Title: title, CanCreateDirectories: true})
}

func (s *wailsShell) PickSavePath(title, fileName string) (string, error) {
	return runtime.SaveFileDialog(s.window(), runtime.SaveDialogOptions{Title: title, DefaultFilename: fileName, CanCreateDirectories: true})
}

func (s *wailsShell) CopyText(text string) error { return runtime.ClipboardSetText(s.window(), text) }

func (s *wailsShell) OpenURL(address string) { runtime.BrowserOpenURL(s.window(), address) }
