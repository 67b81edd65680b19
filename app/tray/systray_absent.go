//go:build darwin && !cgo

package tray

import "studio-sidecar/app/icon"

// The macOS tray needs cgo. Without it the hub runs with none.
const builtIn = false

func show(_, _ func(), served <-chan struct{}) { <-served }

func setIcon(icon.State) {}

func draw(string, [][]item, func(item)) {}
