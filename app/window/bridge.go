// Package window is the desktop window: a page whose only way out is the Bridge.
package window

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"sync"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
	"studio-sidecar/platform/atomicfile"
)

// Shell is the native window around the page. A cancelled picker gives an empty result.
type Shell interface {
	Emit(signal string, value any)
	Close()
	PickFiles(title string) ([]string, error)
	PickFolder(title string) (string, error)
	PickSavePath(title, fileName string) (string, error)
	CopyText(text string) error
	OpenURL(address string)
}

// Bridge is what the page can call: each exported method is bound. The other side is frontend/src/hub/bridge.ts.
type Bridge struct {
	ctx     context.Context
	shell   Shell
	options Options
	// client holds the token, which never reaches the page. It starts no hub by itself.
	client *hubclient.Client
	start  chan struct{}

	mu         sync.Mutex
	connection Connection
}

// Call runs an operation as the person, and follows it to its end.
func (b *Bridge) Call(name string, input json.RawMessage) wire.Reply {
	return b.client.Finish(b.ctx, name, input, hubclient.Hooks{})
}

// Connection says whether the hub is there. Changes arrive as "connection" signals.
func (b *Bridge) Connection() Connection {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.connection
}

// Reconnect starts a hub that was stopped.
func (b *Bridge) Reconnect() {
	select {
	case b.start <- struct{}{}:
	default:
	}
}

// FirstScreen is where the window was opened at. Later requests arrive as "navigate" signals.
func (b *Bridge) FirstScreen() string { return b.options.Screen }

// PickFiles asks the person for files.
func (b *Bridge) PickFiles(title string) ([]string, error) { return b.shell.PickFiles(title) }

// PickFolder asks the person for a folder.
func (b *Bridge) PickFolder(title string) (string, error) { return b.shell.PickFolder(title) }

// CopyText puts text on the clipboard.
func (b *Bridge) CopyText(text string) error { return b.shell.CopyText(text) }

// SaveText writes text where the person chooses, and returns that path.
func (b *Bridge) SaveText(title, fileName, text string) (string, error) {
	path, err := b.shell.PickSavePath(title, fileName)
	if err != nil || path == "" {
		return "", err
	}
	if err := atomicfile.Write(path, []byte(text), 0o644); err != nil {
		return "", problem.New("not_saved", "%s could not be saved: %v.", path, err).WithFix("Choose another folder.")
	}
	return path, nil
}

// OpenURL opens a web page in the person's browser. Other kinds of address could start a program.
func (b *Bridge) OpenURL(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" || parsed.Host == "" {
		return fmt.Errorf("%q is not an https address", address)
	}
	b.shell.OpenURL(address)
	return nil
}
