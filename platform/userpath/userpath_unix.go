//go:build unix

// Package userpath puts the program on this user's PATH.
package userpath

import "os"

// link is on the PATH that both macOS and Linux start with.
const link = "/usr/local/bin/studio-sidecar"

// Add links to the program from /usr/local/bin, which usually takes root. It replaces nothing.
func Add(program string) error {
	if linksTo(program) {
		return nil
	}
	if err := os.MkdirAll("/usr/local/bin", 0o755); err != nil { //nolint:gosec // Every user runs programs from it.
		return err
	}
	return os.Symlink(program, link)
}

// Remove deletes the link, if it leads to this program.
func Remove(program string) error {
	if !linksTo(program) {
		return nil
	}
	return os.Remove(link)
}

func linksTo(program string) bool {
	target, err := os.Readlink(link)
	return err == nil && target == program
}
