package studio

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// GuardInput names the place to check.
type GuardInput struct{ place.Target }

// Guarded is the place as Studio confirmed it.
type Guarded struct {
	place.Studio
	// Notes are those that this connection has not been given yet. The name says that they are not the person's words.
	Notes []place.Note `json:"notesByAgents,omitempty"`
}

func (l *Link) guardOperation() catalog.Operation {
	return catalog.Define(catalog.About{
		Name: "roblox_place_guard", Title: "Check the place", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "Prove, inside Studio, that exactly one Studio has this place open, and get its studioId.",
		Keywords:    "verify target right place which window",
	}, func(ctx context.Context, call *catalog.Call, _ GuardInput) (guarded Guarded, err error) {
		if guarded.Studio, err = l.Verify(ctx, call.Studio); err == nil {
			guarded.Notes, err = l.Notes(call)
		}
		return guarded, err
	})
}

// Verify has a live DataModel confirm the place, and returns the Studio as it is now.
func (l *Link) Verify(ctx context.Context, studio place.Studio) (place.Studio, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	err := l.WithLive(ctx, studio.StudioID, func(live []place.DataModel) error {
		reply, err := l.Luau(ctx, studio, Call{Program: identifyProgram, DataModel: live[0]})
		var found identity
		if err == nil {
			err = reply.Decode(&found)
		}
		if err == nil {
			studio.PlaceID, studio.GameID, studio.Playing = found.PlaceID, found.GameID, live[0] != place.Edit
			if studio.PlaytestID = ""; live[0] == place.Server {
				studio.PlaytestID = found.DebugID
			}
		}
		return err
	})
	return studio, err
}

// WithLive runs a read on the DataModels that are live, and again if a playtest starts or stops under it.
func (l *Link) WithLive(ctx context.Context, studioID string, read func(live []place.DataModel) error) error {
	const tries = 3
	for try := 1; ; try++ {
		live, err := l.DataModels(ctx, studioID)
		if err == nil {
			err = read(live)
		}
		if switched := problem.Has(err, CodePlaying) || problem.Has(err, CodeNotPlaying); !switched || try == tries {
			return err
		}
	}
}

// guardFor says what a DataModel must find true of itself before it runs anything.
func (l *Link) guardFor(ctx context.Context, studio place.Studio, dataModel place.DataModel) (luau.Guard, error) {
	guard := luau.Guard{PlaceID: string(studio.PlaceID)}
	if !isLocal(studio) {
		return guard, nil
	}
	if guard.DebugID = studio.DebugID; dataModel == place.Edit && guard.DebugID != "" {
		return guard, nil
	}
	// Each playtest's DataModels have new debug ids. One that is read between two lists that agree is this place's.
	found, err := l.identify(ctx, studio.StudioID, dataModel, luau.Guard{PlaceID: guard.PlaceID})
	if err != nil {
		return guard, problem.From(err).WithOutcome(problem.Refused)
	}
	if guard = (luau.Guard{PlaceID: string(found.PlaceID), DebugID: found.DebugID}); found.DebugID == "" {
		guard.Name = string(found.Name)
	}
	return guard, l.stillOpen(ctx, studio)
}
