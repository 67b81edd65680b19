//go:build !windows

package studio

func showWindow(func() string) {}
