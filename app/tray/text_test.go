package tray

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestShortcutMarksStayVisible(t *testing.T) {
	for goos, want := range map[string]string{
		"windows": "Cops && Robbers_v2",
		"linux":   "Cops & Robbers__v2",
		"darwin":  "Cops & Robbers_v2",
	} {
		if got := label("Cops &\nRobbers_v2", goos); got != want {
			t.Errorf("%s: got %q, want %q", goos, got, want)
		}
	}
}

func TestAnyTextMakesOneShortLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := label(string(rapid.SliceOfN(rapid.Byte(), 0, 400).Draw(t, "text")), "darwin")
		if !utf8.ValidString(got) || utf8.RuneCountInString(got) > mostRunes || strings.ContainsFunc(got, unicode.IsControl) {
			t.Fatalf("got %q", got)
		}
	})
}
