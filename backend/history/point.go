// Package history keeps a restore point for every write to a place.
package history

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
)

// Topic says that the points have changed.
const Topic = "history"

// Point is the way back from one write. Its id is the call's.
type Point struct {
	Format int          `json:"format"`
	ID     string       `json:"id"`
	Time   time.Time    `json:"time,omitzero"`
	Client string       `json:"client,omitempty"`
	Tool   string       `json:"tool,omitempty"`
	Label  string       `json:"label,omitempty"`
	Place  place.Studio `json:"place,omitzero"`
	// Before and After are states of the mirror. After is empty until the write's outcome is known.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Record is the hash of a Record. A write without one is undone from the two states.
	Record string `json:"record,omitempty"`
	// Manual marks a point that was asked for, and belongs to no write.
	Manual bool `json:"manual,omitempty"`
	// Summary says what changed, and is empty if nothing was seen to.
	Summary string `json:"summary,omitempty"`
	// Losses say what a restore cannot bring back.
	Losses []string `json:"losses,omitempty"`
	// Undoes lists the points that this write took back.
	Undoes []string `json:"undoes,omitempty"`
	// SavedCopy is a copy of the place's file from before the write.
	SavedCopy string `json:"savedCopy,omitempty"`
	// Removed marks a line of the log that takes the point away.
	Removed bool `json:"removed,omitempty"`
}

// Record is what a batch did, and its inverse.
type Record struct {
	Steps []string    `json:"steps"`
	Undo  []change.Op `json:"undo"`
}

// Uncertain reports whether nobody knows what the write did.
func (p Point) Uncertain() bool { return p.After == "" }

// Undoable reports whether there is, or may be, something to take back.
func (p Point) Undoable() bool { return !p.Manual && (p.Record != "" || p.Before != p.After) }

// Record returns the point's record, which is empty if it has none.
func (h *History) Record(point Point) (record Record, err error) {
	if point.Record == "" {
		return record, nil
	}
	content, err := h.Mirror.Read(point.Record)
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	return record, err
}

func (h *History) storeRecord(plan *change.Plan) (string, error) {
	record := Record{Undo: change.Undo(plan.Steps)}
	for _, step := range plan.Steps {
		record.Steps = append(record.Steps, step.Describe())
	}
	content, err := json.Marshal(record)
	if err != nil {
		return "", err
	}
	hash := luau.Hash(content)
	return hash, h.Mirror.Write(map[string][]byte{hash: content})
}

// Verb says what became of a script.
func Verb(pair mirror.Pair) string {
	switch {
	case pair.Before == nil:
		return "created"
	case pair.After == nil:
		return "deleted"
	case pair.Moved:
		return "moved"
	default:
		return "changed"
	}
}

// summarise says what a write did to scripts, and to instances that no point holds.
func summarise(changed []mirror.Pair, after mirror.After) string {
	byVerb := map[string][]mirror.Pair{}
	for _, pair := range changed {
		byVerb[Verb(pair)] = append(byVerb[Verb(pair)], pair)
	}
	var parts []string
	for _, verb := range []string{"deleted", "changed", "moved", "created"} {
		if pairs := byVerb[verb]; len(pairs) == 1 {
			parts = append(parts, verb+" "+pairs[0].Route().Last().Name)
		} else if len(pairs) > 1 {
			parts = append(parts, verb+" "+change.Count(len(pairs), "script"))
		}
	}
	if after.Removed.Count > 0 {
		parts = append(parts, "removed "+change.Count(after.Removed.Count, "instance"))
	}
	if after.Added.Count > 0 {
		parts = append(parts, "added "+change.Count(after.Added.Count, "instance"))
	}
	summary := strings.Join(parts, ", ")
	return strings.ToUpper(summary[:min(1, len(summary))]) + summary[min(1, len(summary)):]
}

func beyondScripts(after mirror.After) (losses []string) {
	describe := func(verb, consequence string, tally mirror.Tally) {
		var names []string
		for _, name := range tally.Some {
			names = append(names, string(name))
		}
		if tally.Count > len(names) {
			names = append(names, "…")
		}
		if tally.Count > 0 {
			losses = append(losses, fmt.Sprintf("It %s %s besides scripts, which a restore %s: %s.",
				verb, change.Count(tally.Count, "instance"), consequence, strings.Join(names, ", ")))
		}
	}
	describe("removed", "cannot bring back", after.Removed)
	describe("added", "leaves in place", after.Added)
	return losses
}
