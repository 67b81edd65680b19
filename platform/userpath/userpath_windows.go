// Package userpath puts the program on this user's PATH.
package userpath

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows/registry"
)

// Add appends the program's folder to PATH, once. The installer cannot: it would cut a long PATH short.
func Add(program string) error {
	return change(program, func(others []string) []string { return append(others, filepath.Dir(program)) })
}

// Remove takes the program's folder off PATH.
func Remove(program string) error {
	return change(program, func(others []string) []string { return others })
}

func change(program string, edit func(others []string) []string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer func() { _ = key.Close() }()
	before, kind, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	var others []string
	if before != "" {
		others = slices.DeleteFunc(strings.Split(before, ";"), func(folder string) bool {
			return strings.EqualFold(filepath.Clean(folder), filepath.Dir(program))
		})
	}
	after := strings.Join(edit(others), ";")
	switch {
	case after == before:
		return nil
	case kind == registry.SZ:
		return key.SetStringValue("Path", after)
	default:
		return key.SetExpandStringValue("Path", after)
	}
}
