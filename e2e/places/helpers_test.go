// Package places_test drives targeting, raw Luau and extraction through the real binaries.
package places_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"studio-sidecar/backend/rawluau"
	"studio-sidecar/e2e/harness"
)

const placeID = 1001

type args = harness.Args

func run(agent *harness.Agent, code string) rawluau.Output {
	return harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeId": placeID, "code": code})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.300q, want %.300q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// awkward builds text from the pieces that break quoting, framing and file systems.
func awkward(random *rand.Rand, pieces int) string {
	choices := []string{
		"\x00", "\r", "\n", "\r\n", "\t", " ", ".", "..", "/", `\`, `"`, "'", "`", "]]", "]=]", "--", "|", "%", "%41", "#", "#2", "~2", ":", "*",
		"\xff", "\xc3", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xc0\x80", "é", "e\u0301", "Σ", "ς", "σ", "ß", "ss", "日本", "🎮", "\uFEFF", "\u2028",
		"CON", "nul", "COM1", "a", "A", "b", ".git", ".server", ".luau", "... (truncated)",
	}
	var text strings.Builder
	for range pieces {
		if random.IntN(8) == 0 {
			text.WriteByte(byte(random.IntN(256)))
		} else {
			text.WriteString(choices[random.IntN(len(choices))])
		}
	}
	return text.String()
}

// noise is Luau for text that does not compress, and noiseText is the same text.
const noise = `local function noise(n) local b, x = buffer.create(n), 1
	for i = 0, n - 1 do x = x * 16807 % 2147483647 buffer.writeu8(b, i, 33 + x % 90) end
	return buffer.tostring(b) end `

func noiseText(n int) string {
	text, x := make([]byte, n), 1
	for i := range text {
		x = x * 16807 % 2147483647
		text[i] = byte(33 + x%90)
	}
	return string(text)
}
