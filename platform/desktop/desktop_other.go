//go:build !linux

package desktop

import "os"

// Windows and macOS always have a tray, except in a remote shell.
func canShowTray() bool {
	return os.Getenv("SSH_CONNECTION") == ""
}
