package restore

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
)

// CodeLaterWork is the refusal of a restore that needs force.
const CodeLaterWork = "later_work"

const mostListed = 100

// Restored says what a restore did, or for a dry run would do.
type Restored struct {
	// Complete says that nothing is in NotRestored.
	Complete bool `json:"complete"`
	Changes  int  `json:"changes"`
	// Undone lists the points that were taken back.
	Undone []string `json:"undone,omitempty"`
	// Overwritten is the later work that force went over.
	Overwritten []string `json:"overwritten,omitempty"`
	NotRestored []string `json:"notRestored,omitempty"`
	Notes       []string `json:"notes,omitempty"`
}

// undoing gathers the inverses of points, newest first, into one batch.
type undoing struct {
	store             *mirror.Store
	ops               []change.Op
	lastHandle        int
	conflicts, losses []string
	undoes            []string
	// scriptsOnly says that a step was undone from the mirror, which knows nothing of other instances.
	scriptsOnly bool
}

func (s *Service) planRestore(ctx context.Context, call *catalog.Call, in Input, t timeline) (planned catalog.Plan[Output], err error) {
	checked, err := s.History.Mirror.Current(ctx, call)
	if err != nil {
		return planned, err
	}
	t.now = checked.State.ID
	u := &undoing{store: s.History.Mirror.Store, undoes: []string{}}
	summary := "Undo: " + title(t.point())
	switch {
	case in.Path != "" && in.GoBack:
		return planned, problem.Refuse("bad_arguments", "A restore takes path or goBack, and not both.")
	case in.Path != "":
		summary, err = "Bring back "+in.Path, s.undoScript(u, t, in.Path)
	case in.GoBack || t.point().Manual:
		summary, err = "Go back to before: "+title(t.point()), s.goBack(u, t)
	case history.Undone(t.points)[t.point().ID]:
		err = problem.Refuse("already_undone", "That step has been undone already.").WithFix("To redo it, restore the point that undid it.")
	default:
		err = s.undoPoint(u, t)
	}
	if err != nil {
		return planned, err
	}
	plan, err := s.History.Engine.Plan(ctx, call, change.Batch{Ops: u.ops, Restoring: true})
	if err != nil {
		return planned, err
	}
	conflicts, losses := change.Shorten(append(u.conflicts, plan.Conflicts...), mostListed), change.Shorten(append(u.losses, plan.Losses...), mostListed)
	if len(conflicts) > 0 && !in.Force {
		return planned, problem.Refuse(CodeLaterWork, "Nothing was restored, because later work would be overwritten. %s", strings.Join(conflicts, " ")).
			WithFix("Undo the later steps too with goBack, or ask the person whether to use force.").WithDetails(map[string]any{"conflicts": conflicts})
	}
	out := Output{DryRun: in.DryRun, Restored: &Restored{
		Complete: len(losses) == 0, Changes: len(plan.Steps), Undone: u.undoes, Overwritten: conflicts, NotRestored: losses, Notes: change.Shorten(plan.Notes, mostListed),
	}}
	if u.scriptsOnly {
		out.Restored.Notes = append(out.Restored.Notes, "Only scripts were kept, so any properties of other instances that were changed stay as they are.")
	}
	if in.DryRun || len(plan.Steps) == 0 {
		return reading(out), nil
	}
	planned.Run = func(ctx context.Context) (_ Output, err error) {
		out.CheckpointID, err = s.History.Commit(ctx, call, plan, history.Batch{Label: in.Label, Summary: summary, Undoes: u.undoes})
		return out, err
	}
	planned.Preview, err = s.History.Engine.Preview(summary, plan)
	planned.Preview.Warning = strings.Join(append(conflicts, losses...), " ")
	return planned, err
}

func title(point history.Point) string {
	return cmp.Or(point.Label, point.Summary, "A call to "+point.Tool)
}

func (s *Service) undoPoint(u *undoing, t timeline) error {
	point := t.point()
	if point.Uncertain() {
		u.conflicts = append(u.conflicts, fmt.Sprintf("Studio never said what became of %q, so its changes cannot be told from later ones.", title(point)))
	}
	u.undoes, u.losses = append(u.undoes, point.ID), append(u.losses, point.Losses...)
	if point.Record != "" {
		record, err := s.History.Record(point)
		u.ops = append(u.ops, record.Undo...)
		return err
	}
	u.scriptsOnly = true
	pairs, err := s.compare(point.Before, t.after())
	if err != nil {
		return err
	}
	return u.reverseScripts(pairs, func(mirror.Pair) bool { return true })
}

// goBack undoes every step from the newest to the chosen one. A manual point also takes back what happened
// to scripts between the steps, which is someone's own work.
func (s *Service) goBack(u *undoing, t timeline) error {
	chosen, later := t.at, t.now
	for t.at = 0; t.at <= chosen; t.at++ {
		point := t.point()
		if t.points[chosen].Manual && !point.Uncertain() {
			if err := s.undoGap(u, point.After, later); err != nil {
				return err
			}
		}
		if !point.Manual {
			if err := s.undoPoint(u, t); err != nil {
				return err
			}
		}
		later = point.Before
	}
	return nil
}

func (s *Service) undoGap(u *undoing, before, after string) error {
	pairs, err := s.compare(before, after)
	if err != nil {
		return err
	}
	return u.reverseScripts(pairs, func(pair mirror.Pair) bool {
		u.conflicts = append(u.conflicts, fmt.Sprintf("%s was %s outside Sidecar.", paths.OfRoute(pair.Route()), history.Verb(pair)))
		return true
	})
}

func (s *Service) undoScript(u *undoing, t timeline, asked string) error {
	changes, err := s.changesOf(t)
	if err != nil {
		return err
	}
	chosen, err := changes.find(asked)
	if err != nil {
		return err
	}
	if t.point().Manual || t.point().Uncertain() {
		u.conflicts = append(u.conflicts, fmt.Sprintf("%s was %s since.", changes.path(chosen), history.Verb(chosen)))
	}
	return u.reverseScripts(changes.pairs, func(pair mirror.Pair) bool { return pair == chosen })
}

func (s *Service) compare(beforeID, afterID string) ([]mirror.Pair, error) {
	if beforeID == afterID {
		return nil, nil
	}
	changes, err := s.between(beforeID, afterID)
	return changes.pairs, err
}
