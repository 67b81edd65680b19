// Package opening opens places in Studio, and remembers those that it has seen open.
package opening

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/studio"
)

// Service opens places.
type Service struct {
	Link      *studio.Link
	Inventory *inventory.Service
	Settings  *settings.Service
	Recent    *Recent
	// Universe asks Roblox which universe a place belongs to.
	Universe func(ctx context.Context, placeID string) (string, error)

	// launching makes looking for an open copy and starting one a single step.
	launching sync.Mutex

	mu       sync.Mutex
	launches []launched
}

// Input names the place to open.
type Input struct {
	PlaceID    place.ID `json:"placeId,omitempty" jsonschema:"The place's id or a link to it. Or give placeFile."`
	UniverseID string   `json:"universeId,omitempty" jsonschema:"Looked up when not given."`
	PlaceFile  string   `json:"placeFile,omitempty"`
	WaitMs     *int     `json:"waitMs,omitempty" jsonschema:"How long to wait for it. Default 40000."`
}

// Output says whether the place can be worked in.
type Output struct {
	// PID is absent when the place was already open in a process that cannot be told from the others.
	PID int `json:"pid,omitempty"`
	// Connected means that Luau has answered from this very place.
	Connected   bool   `json:"connected"`
	WaitedMs    int64  `json:"waitedMs"`
	WindowTitle string `json:"windowTitle,omitempty"`
	// CommandLine is empty when nothing was started.
	CommandLine string `json:"commandLine"`
	AlreadyOpen bool   `json:"alreadyOpen"`
	StudioID    string `json:"studioId,omitempty"`
	StudioName  string `json:"studioName,omitempty"`
	// Note says why the place is not connected, and what to do.
	Note string `json:"note,omitempty"`
}

// Sentence says to a person what happened.
func (o Output) Sentence() string {
	switch {
	case o.Connected && o.AlreadyOpen:
		return o.StudioName + " is already open, and connected."
	case o.Connected:
		return o.StudioName + " is open, and connected."
	case o.AlreadyOpen:
		return "The place is already open or opening. " + o.Note
	default:
		return fmt.Sprintf("Studio was started (process %d). %s", o.PID, o.Note)
	}
}

// RecentPlaces is the remembered places, the last seen first.
type RecentPlaces struct {
	Places []Place `json:"places"`
}

// ForgetInput names a remembered place.
type ForgetInput struct {
	PlaceID   place.ID `json:"placeId,omitempty"`
	PlaceFile string   `json:"placeFile,omitempty"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_open_place", Title: "Open a place", Reach: catalog.Listed, Effect: catalog.Write,
			Description: "Open a place in a new Studio window, without taking focus. One that is already open is only reported. Call again if connected is false.",
			Keywords:    "launch start studio link url file rbxl",
		}, s.planOpen),
		catalog.Define(catalog.About{
			Name: "roblox_list_recent_places", Title: "List the recent places", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "List the places that have been open before, the latest first, to open one with roblox_open_place.",
			Keywords:    "history remembered closed reopen last",
		}, s.listRecent),
		catalog.Define(catalog.About{Name: "places_forget", Title: "Forget a recent place", Effect: catalog.Configure}, s.forget),
	}
}

func (s *Service) listRecent(_ context.Context, call *catalog.Call, _ catalog.None) (RecentPlaces, error) {
	places := slices.DeleteFunc(s.Recent.List(), func(p Place) bool { return !call.Caller.Reaches(p.studio()) })
	return RecentPlaces{places}, nil
}

func (s *Service) forget(_ context.Context, _ *catalog.Call, in ForgetInput) (catalog.None, error) {
	return catalog.None{}, s.Recent.forget(Place{PlaceID: in.PlaceID, PlaceFile: in.PlaceFile})
}
