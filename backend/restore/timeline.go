package restore

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/history"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
)

const shortestID = 4

// Entry is one step of a place's timeline.
type Entry struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	Tool   string    `json:"tool"`
	// Title is the label, or else the summary, or else the tool.
	Title string `json:"title"`
	Label string `json:"label,omitempty"`
	// Summary is absent when no script or instance was seen to come, go or change.
	Summary string `json:"summary,omitempty"`
	Manual  bool   `json:"manual,omitempty"`
	// Undoable says that there is something to take back, which no restore has yet.
	Undoable bool `json:"undoable,omitempty"`
	Undone   bool `json:"undone,omitempty"`
	// Uncertain says that Studio never answered the write.
	Uncertain bool   `json:"uncertain,omitempty"`
	SavedCopy string `json:"savedCopy,omitempty"`

	// open says that "last" may mean it.
	open bool
}

func entriesOf(points []history.Point) []Entry {
	undone, entries := history.Undone(points), make([]Entry, len(points))
	for i, p := range points {
		entries[i] = Entry{
			ID: p.ID, Time: p.Time, Client: p.Client, Tool: p.Tool, Title: title(p), Label: p.Label, Summary: p.Summary, Manual: p.Manual,
			Undoable: p.Undoable() && !undone[p.ID], Undone: undone[p.ID], Uncertain: p.Uncertain(), SavedCopy: p.SavedCopy,
			open: isOpenStep(p, undone),
		}
	}
	return entries
}

// timeline is a place's points, newest first, and one of them.
type timeline struct {
	points []history.Point
	at     int
	// now is the place's latest state.
	now string
}

func (t timeline) point() history.Point { return t.points[t.at] }

// after is the state to compare the point with. For a write with no known outcome it is the next one seen.
func (t timeline) after() string {
	switch point := t.point(); {
	case point.Manual || (point.Uncertain() && t.at == 0):
		return t.now
	case point.Uncertain():
		return t.points[t.at-1].Before
	default:
		return point.After
	}
}

// open finds a point by the start of its id. "last" is the newest step that can be undone and is no restore itself.
func (s *Service) open(placeKey, id string) (t timeline, _ error) {
	t.points = s.History.Points(placeKey)
	undone, id := history.Undone(t.points), strings.ToUpper(strings.TrimSpace(id))
	matches := func(point history.Point) bool { return len(id) >= shortestID && strings.HasPrefix(point.ID, id) }
	if isLast(id) {
		t.at = slices.IndexFunc(t.points, func(point history.Point) bool { return isOpenStep(point, undone) })
	} else if t.at = slices.IndexFunc(t.points, matches); t.at >= 0 && slices.ContainsFunc(t.points[t.at+1:], matches) {
		return t, problem.Refuse("bad_arguments", "More than one restore point starts with %s.", id).WithFix("Give the whole id.")
	}
	if t.at < 0 {
		return t, problem.Refuse("no_checkpoint", "This place has no restore point %q. It may be another place's, or have been pruned.", id).
			WithFix("List them, and give one's id.")
	}
	latest, _, err := s.History.Mirror.Latest(placeKey)
	if err == nil {
		t.now = latest.ID
	}
	return t, err
}

func isLast(id string) bool { return strings.EqualFold(strings.TrimSpace(id), "last") }

// checkLast refuses to undo an earlier step in place of a newer one that changed no script.
func checkLast(entries []Entry) error {
	open := slices.IndexFunc(entries, func(entry Entry) bool { return entry.open })
	for _, newer := range entries[:max(open, 0)] {
		if newer.Summary != "" && !newer.Manual && !newer.Undoable && !newer.Undone {
			return problem.Refuse("not_undoable", "The last step (%s) changed no script, so a restore cannot take it back.", newer.Summary).
				WithFix("Ctrl+Z in Studio may. To undo the earlier step (%s), give its id: %s.", entries[open].Summary, entries[open].ID)
		}
	}
	return nil
}

func isOpenStep(point history.Point, undone map[string]bool) bool {
	return point.Undoable() && !undone[point.ID] && point.Tool != toolName
}

// changes is the scripts of two states, paired.
type changes struct {
	pairs         []mirror.Pair
	before, after *paths.Index
}

func (s *Service) changesOf(t timeline) (changes, error) {
	return s.between(t.point().Before, t.after())
}

func (s *Service) between(beforeID, afterID string) (c changes, _ error) {
	before, errBefore := s.History.Mirror.Load(beforeID)
	after, errAfter := s.History.Mirror.Load(afterID)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return c, err
	}
	pairs, err := s.History.Mirror.Compare(before, after)
	return changes{pairs: pairs, before: paths.NewIndex(before), after: paths.NewIndex(after)}, err
}

// path is where the script was, or else where it is.
func (c changes) path(pair mirror.Pair) string {
	if pair.Before != nil {
		return c.before.Text(pair.Before.Route)
	}
	return c.after.Text(pair.After.Route)
}

// find returns the changed script that had this path before, or else has it after.
func (c changes) find(asked string) (mirror.Pair, error) {
	was, errBefore := c.before.Script(asked)
	is, errAfter := c.after.Script(asked)
	for _, matches := range []func(mirror.Pair) bool{
		func(pair mirror.Pair) bool { return errBefore == nil && pair.Before != nil && *pair.Before == was },
		func(pair mirror.Pair) bool { return errAfter == nil && pair.After != nil && *pair.After == is },
	} {
		if i := slices.IndexFunc(c.pairs, matches); i >= 0 && c.pairs[i].Changed {
			return c.pairs[i], nil
		}
	}
	if errBefore != nil && errAfter != nil {
		return mirror.Pair{}, errBefore
	}
	return mirror.Pair{}, problem.Refuse("not_changed", "That step did not change %s.", asked).WithFix("Show the restore point to see what it did.")
}
