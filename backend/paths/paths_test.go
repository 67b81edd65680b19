package paths

import (
	"math/rand/v2"
	"slices"
	"testing"

	"studio-sidecar/backend/problem"
)

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"game":                            "game",
		" workspace.Part\r\n":             "game.Workspace.Part",
		"/Workspace/My.Model/Part/":       `game.Workspace["My.Model"].Part`,
		"game.Workspace.a/b":              `game.Workspace["a/b"]`,
		`Workspace['a.b'][2].Coin[10]`:    `game.Workspace["a.b"][2].Coin[10]`,
		"Workspace.Part [old]":            `game.Workspace["Part [old]"]`,
		`game:GetService("Lighting").Sky`: "game.Lighting.Sky",
	} {
		if path, err := Parse(typed); err != nil || path.String() != want {
			t.Errorf("%q: got %v (%v), want %s", typed, path, err, want)
		}
	}
	for _, typed := range []string{"", "Workspace..Part", `Workspace["a`, `Workspace["a"]b`} {
		if _, err := Parse(typed); !problem.Has(err, "bad_path") {
			t.Errorf("%q: got %v, want a refusal", typed, err)
		}
	}
}

func TestAnyPathReadsBackAsWritten(t *testing.T) {
	pieces := []string{".", "/", "[", "]", "[2]", `"`, "'", `\`, " ", "\n", "\x00", "\xff", "é", "\u00a0", "a", "game"}
	random := rand.New(rand.NewPCG(7, 7))
	for range 5000 {
		path := make(Path, 1+random.IntN(3))
		for i := range path {
			for range random.IntN(4) {
				path[i].Name += pieces[random.IntN(len(pieces))]
			}
			path[i].Ordinal = random.IntN(3)
		}
		if read, err := Parse(path.String()); err != nil || !slices.Equal(read, path) {
			t.Fatalf("%q read back as %#v (%v), want %#v", path, read, err, path)
		}
	}
}
