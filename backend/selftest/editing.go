package selftest

import (
	"context"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/studio"
)

var editingProgram = luau.Link([]luau.Library{files}, "selftest/editing")

func aboutEditing() []Assumption {
	try := func(probe string) func(context.Context, Subject) (string, error) {
		return func(ctx context.Context, s Subject) (string, error) {
			return s.probe(ctx, probe, studio.Call{Program: editingProgram, Args: luau.Args{}})
		}
	}
	return []Assumption{
		{ID: "serialize", Claim: "SerializationService stores a subtree and brings it back", Otherwise: "roblox_mutate refuses to delete.", Try: try("serialize")},
		{ID: "child-order", Claim: "Children keep their order", Otherwise: "Twins may be renumbered after a removal, so undoing changes to them may need force.", Try: try("order")},
		{ID: "rehearse", Claim: "A write can be tried on an instance outside the place", Otherwise: "Dry runs miss bad values, which then fail and are rolled back.", Try: try("rehearse")},
		{ID: "selection", Claim: "The selection can be read", Otherwise: "roblox_inspect cannot give it.", Try: try("selection")},
		{ID: "write-sandbox-probe", Claim: "Parenting a script outside the place shows whether it is allowed inside", Writes: true, Try: write("parentingProbe")},
	}
}
