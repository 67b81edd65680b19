// Package place names Roblox places and the Studios that have them open.
package place

import (
	"fmt"
	"strings"
)

// Target is how a call names its place. An operation's input embeds it to have it resolved before the handler runs.
type Target struct {
	PlaceID   ID     `json:"placeId,omitempty" jsonschema:"The place's id. Or give studioId or placeFile."`
	StudioID  string `json:"studioId,omitempty"`
	PlaceFile string `json:"placeFile,omitempty"`
}

// Targeted is an input that embeds a Target.
type Targeted interface{ PlaceTarget() Target }

// PlaceTarget implements Targeted.
func (t Target) PlaceTarget() Target { return t }

func (t Target) String() string {
	var parts []string
	if t.PlaceID != "" {
		parts = append(parts, "place "+string(t.PlaceID))
	}
	if t.PlaceFile != "" {
		parts = append(parts, "the file "+t.PlaceFile)
	}
	if t.StudioID != "" {
		parts = append(parts, "Studio "+t.StudioID)
	}
	return strings.Join(parts, " with ")
}

// DataModel is one of the worlds that a Studio runs.
type DataModel string

// Edit exists outside a playtest; Server and Client only during one.
const (
	Edit   DataModel = "Edit"
	Server DataModel = "Server"
	Client DataModel = "Client"
)

// Studio is a Studio window attached to StudioMCP, with the place that it has open.
type Studio struct {
	StudioID string `json:"studioId"`
	Name     string `json:"studioName"`
	PlaceID  ID     `json:"placeId,omitempty"`
	GameID   ID     `json:"gameId,omitempty"`
	File     string `json:"placeFile,omitempty"`
	Playing  bool   `json:"playing,omitempty"`
	// TestWindow marks the server or a client of a multi-client playtest.
	TestWindow bool `json:"testWindow,omitempty"`
	// Unavailable says why no place can be reached in this window.
	Unavailable string `json:"unavailable,omitempty"`
	// DebugID tells one local place from another that the same window opens later.
	DebugID string `json:"-"`
	// PlaytestID tells one playtest from the next. Only a verified Studio has it.
	PlaytestID string `json:"-"`
}

// Key is what everything kept for the place is filed under: its file, else its id, else its window.
func (s Studio) Key() string {
	switch {
	case s.File != "":
		return "file:" + s.File
	case s.PlaceID.Published():
		return "place:" + string(s.PlaceID)
	default:
		return "studio:" + s.StudioID
	}
}

// Label names the place for a person.
func (s Studio) Label() string {
	name := s.Name
	if name == "" {
		name = "Unnamed window"
	}
	switch {
	case s.File != "":
		return fmt.Sprintf("%s (%s)", name, s.File)
	case s.PlaceID.Published():
		return fmt.Sprintf("%s (place %s)", name, s.PlaceID)
	default:
		return name
	}
}

// Matches reports whether the Studio agrees with everything that the target names.
func (s Studio) Matches(t Target) bool {
	return (t.StudioID == "" || t.StudioID == s.StudioID) &&
		(t.PlaceID == "" || t.PlaceID == s.PlaceID) &&
		(t.PlaceFile == "" || SameFile(t.PlaceFile, s.File))
}
