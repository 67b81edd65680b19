package extract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
)

const (
	format       = 1
	extractedBy  = "studio-sidecar"
	manifestFile = "scene/scripts.json"
	placeFile    = "scene/place.json"
)

// manifest is scene/scripts.json. It holds no time, so that an unchanged place leaves git nothing to show.
type manifest struct {
	ExtractedBy string `json:"extractedBy"`
	// Format is 0 in a snapshot by the Node program that first had this name, which recorded no hashes.
	Format int `json:"format"`
	// PlaceKey is a hash, because a local place's key is a path on someone's machine.
	PlaceKey    string   `json:"placeKey"`
	ScriptCount int      `json:"scriptCount"`
	TotalBytes  int      `json:"totalBytes"`
	Scripts     []script `json:"scripts"`
}

type script struct {
	Path       string `json:"path"`
	ClassName  string `json:"className"`
	File       string `json:"file"`
	Bytes      int    `json:"bytes"`
	SHA256     string `json:"sha256"`
	RunContext string `json:"runContext,omitempty"`
	// Route tells twins apart, and is given only where it differs from Path.
	Route string `json:"route,omitempty"`

	// source is the mirror's hash, and empty for a script that cannot be read.
	source   string
	segments []mirror.Segment
}

func describe(listed mirror.Script, facts mirror.Facts) script {
	described := script{
		Path: strings.ToValidUTF8(listed.Route.Path(), "\uFFFD"), ClassName: facts.ClassName, Bytes: listed.Size,
		RunContext: facts.RunContext, source: listed.Source, segments: listed.Route.Segments(),
	}
	if route := escapeInvalid(string(listed.Route)); route != described.Path {
		described.Route = route
	}
	return described
}

// escapeInvalid gives bytes that JSON cannot hold the route's own escapes.
func escapeInvalid(route string) string {
	var escaped strings.Builder
	for route != "" {
		r, size := utf8.DecodeRuneInString(route)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&escaped, "%%%02X", route[0])
		} else {
			escaped.WriteString(route[:size])
		}
		route = route[size:]
	}
	return escaped.String()
}

// holds reports whether this entry's file has the content that the mirror names.
func (s script) holds(source string) bool { return source != "" && strings.HasPrefix(s.SHA256, source) }

// isOurs keeps a doctored manifest from naming files to remove outside src.
func (m manifest) isOurs() bool {
	for _, listed := range m.Scripts {
		if !fs.ValidPath(listed.File) || !strings.HasPrefix(listed.File, "src/") || !strings.HasSuffix(listed.File, ".luau") || strings.ContainsAny(listed.File, `\:`) {
			return false
		}
	}
	return strings.HasPrefix(m.ExtractedBy, extractedBy)
}

func placeKey(studio place.Studio) string { return luau.Hash([]byte(studio.Key())) }

// placeSettings is scene/place.json.
type placeSettings struct {
	PlaceName   string          `json:"placeName"`
	PlaceID     json.Number     `json:"placeId"`
	GameID      json.Number     `json:"gameId"`
	CreatorID   json.Number     `json:"creatorId,omitempty"`
	CreatorType string          `json:"creatorType,omitempty"`
	Workspace   json.RawMessage `json:"workspace"`
	Lighting    json.RawMessage `json:"lighting"`
}

func readJSON(path string, into any) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	return err
}

func encodeFile(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}
