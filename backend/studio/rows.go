package studio

import (
	"encoding/json"
	"slices"
	"strings"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// row is one entry of list_roblox_studios, with the fields of every shape that it has had.
type row struct {
	ID         string      `json:"id"`
	Name       string      `json:"name"`
	Mode       string      `json:"mode"`
	State      string      `json:"state"`
	PlaceID    json.Number `json:"placeId"`
	UniverseID json.Number `json:"universeId"`
	File       string      `json:"file"`
	Active     *bool       `json:"active"`
}

func parseRows(text string) ([]row, error) {
	var wrapped struct{ Studios []row }
	if json.Unmarshal([]byte(text), &wrapped) != nil {
		wrapped.Studios = nil
		_ = json.Unmarshal([]byte(text), &wrapped.Studios)
	}
	if wrapped.Studios == nil || slices.ContainsFunc(wrapped.Studios, func(r row) bool { return r.ID == "" }) {
		return nil, problem.New("unknown_reply", "StudioMCP listed its Studios in a form that this release does not know: %.500s", text).
			WithFix("Update Studio Sidecar, or report this text.")
	}
	return wrapped.Studios, nil
}

// studio is what the row says by itself.
func (r row) studio() place.Studio {
	studio := place.Studio{
		StudioID: r.ID, Name: r.Name, PlaceID: place.ID(r.PlaceID), GameID: place.ID(r.UniverseID), File: r.File,
		Playing: strings.Contains(r.Mode, "Play"),
	}
	// Older shapes put the id in the name: "Title (placeId: 123)".
	const marker = " (placeId: "
	if at := strings.LastIndex(r.Name, marker); at >= 0 {
		if id, err := place.ParseID(strings.TrimSuffix(r.Name[at+len(marker):], ")")); err == nil {
			studio.Name, studio.PlaceID = r.Name[:at], id
		}
	}
	if r.Mode == "Unavailable" {
		studio.Unavailable = strings.TrimSuffix(r.State, ".") + "."
	}
	return studio
}

// saysEnough reports whether the row alone identifies its window. A nameless one may be a playtest window.
func (r row) saysEnough() bool {
	studio := r.studio()
	return studio.Unavailable != "" || (r.Name != "" && (studio.PlaceID.Published() || r.File != ""))
}

// samePlace ignores what changes when a playtest starts.
func (r row) samePlace(other row) bool {
	return r.Name == other.Name && r.PlaceID == other.PlaceID && r.File == other.File
}
