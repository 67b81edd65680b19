// Package filename names files after instances, in ways that every system accepts.
package filename

import (
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"studio-sidecar/backend/results"
)

// LongestStem leaves room for "~n" and the extension in the 255 bytes that file systems allow.
const LongestStem = 200

// Extension is the ending by which Rojo knows a script of this class.
func Extension(className string) string {
	switch className {
	case "Script":
		return ".server.luau"
	case "LocalScript":
		return ".client.luau"
	default:
		return ".luau"
	}
}

// Safe is the nth choice of name for an instance, safe on every system so that a snapshot can move between them.
// A folder has no extension.
func Safe(instanceName string, n int, extension string) string {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(instanceName, "_"))
	name = string(results.Start([]byte(name), LongestStem))
	if extension == "" {
		// Windows drops trailing dots and spaces, which would also let ".." through.
		if name = strings.TrimRight(name, ". "); name == "" {
			name = "_"
		}
	}
	if n > 1 {
		name += "~" + strconv.Itoa(n)
	}
	name += extension
	if stem, _, _ := strings.Cut(name, "."); isDevice(stem) {
		return stem + "_" + name[len(stem):]
	}
	if strings.EqualFold(name, ".git") {
		return name + "_"
	}
	return name
}

// IsSafe reports whether a file or folder can have this very name.
func IsSafe(name string) bool { return Safe(name, 1, "") == name }

func isDevice(stem string) bool {
	stem = strings.ToUpper(strings.TrimRight(stem, " "))
	switch stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	if !strings.HasPrefix(stem, "COM") && !strings.HasPrefix(stem, "LPT") {
		return false
	}
	number := []rune(stem[3:])
	return len(number) == 1 && strings.ContainsRune("0123456789¹²³", number[0])
}

// Fold makes equal the names that Windows or macOS takes for one file.
func Fold(name string) string {
	return norm.NFC.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(name))))
}
