package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/project"
)

type files = map[string]string

func load(t *testing.T, contents files) (*project.Project, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return project.Load(dir, nil)
}

func rojoFile(settings string) string { return `{` + settings + `"tree": {"$className": "DataModel"}}` }

func TestWhichPlacesAProjectReaches(t *testing.T) {
	const config, game, lobby = project.ConfigFile, "default.project.json", "lobby.project.json"
	for _, example := range []struct {
		reached  string
		contents files
	}{
		{"123", files{"library.project.json": `{"servePlaceIds": [1], "tree": {"$className": "Folder"}}`}},
		{"13", files{game: rojoFile(`"blockedPlaceIds": [2],`)}},
		{"12", files{game: rojoFile(`"servePlaceIds": [1], "blockedPlaceIds": [2],`), lobby: rojoFile(`"servePlaceIds": [2],`), "test.project.json": rojoFile("")}},
		{"1", files{config: `{"placeIds": [1, 2], "rojo": [{"file": "."}]}`, game: rojoFile(`"servePlaceIds": [1, 3],`)}},
		{"23", files{config: `{"placeIds": ["roblox.com/games/3"], "rojo": [{"file": "lobby.project.json", "placeIds": [2]}]}`, lobby: rojoFile("")}},
		{"", files{game: "{"}},
	} {
		p, err := load(t, example.contents)
		if err != nil {
			t.Fatal(err)
		}
		places, _ := p.Places()
		reached := strings.Map(func(id rune) rune {
			if places.Has(place.Studio{PlaceID: place.ID(id)}) {
				return id
			}
			return -1
		}, "123")
		if reached != example.reached {
			t.Errorf("%v reaches %q, want %q", example.contents, reached, example.reached)
		}
	}
}

func TestAWrongConfigurationNamesItsLine(t *testing.T) {
	for want, contents := range map[string]files{
		`roblox.json, line 3: "n/a" is not a place id`:   {".pi/roblox.json": "{\n\"expectedPlaceIds\": [1,\n\"n/a\"]}"},
		`project.jsonc, line 2: no command is named "x"`: {project.ConfigFile: "{\"validation\": {\"profiles\": {\"a\":\n[\"x\"]}}}"},
		`"../out" is not a folder inside the project`:    {project.ConfigFile: `{"scenarios": {"artifactsDirectory": "../out"}}`},
		"written by a newer Studio Sidecar":              {project.ConfigFile: `{"version": 2, "future": true}`},
	} {
		if _, err := load(t, contents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
