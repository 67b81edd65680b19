package assetfile

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"studio-sidecar/backend/problem"
)

const (
	maxName        = 50
	maxDescription = 1000
)

// DefaultName is the name that a file's asset gets unless another is given.
func DefaultName(path string) string {
	base := filepath.Base(path)
	return cmp.Or(FitName(strings.TrimSuffix(base, filepath.Ext(base))), "Asset")
}

// FitName tidies a name and cuts it to Roblox's 50 characters.
func FitName(name string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(name, " "), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return cut(norm.NFC.String(strings.Join(words, " ")), utf8.RuneCountInString)
}

// FitNameBytes cuts a name to 50 bytes, in case that is what Roblox counts.
func FitNameBytes(name string) string {
	return cut(name, func(text string) int { return len(text) })
}

// cut never splits what a reader sees as one character.
func cut(name string, length func(string) int) string {
	end := 0
	for characters := uniseg.NewGraphemes(name); characters.Next(); {
		_, next := characters.Positions()
		if length(name[:next]) > maxName {
			break
		}
		end = next
	}
	return strings.TrimSpace(name[:end])
}

// CheckDescription refuses a description that Roblox would.
func CheckDescription(description string) error {
	if length := utf8.RuneCountInString(description); length > maxDescription {
		return problem.Refuse("bad_arguments", "The description has %d characters, and Roblox takes 1,000.", length).WithFix("Shorten it.")
	}
	return nil
}
