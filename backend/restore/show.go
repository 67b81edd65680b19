package restore

import (
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/results"
)

// ScriptChange is what a step did to one script.
type ScriptChange struct {
	Path string `json:"path"`
	// Change is created, deleted, moved or changed.
	Change  string `json:"change"`
	MovedTo string `json:"movedTo,omitempty"`
	Diff    string `json:"diff,omitempty"`
}

// Detail is all that is known of a step. For a manual point it is what has happened to scripts since.
type Detail struct {
	Entry
	Steps []string `json:"steps,omitempty"`
	// Losses say what a restore cannot bring back.
	Losses  []string       `json:"losses,omitempty"`
	Scripts []ScriptChange `json:"scripts"`
}

// detail lists the step's scripts without their diffs, and returns their pairs in the same order.
func (s *Service) detail(t timeline) (Detail, []mirror.Pair, error) {
	record, err := s.History.Record(t.point())
	if err != nil {
		return Detail{}, nil, err
	}
	detail := Detail{Entry: entriesOf(t.points)[t.at], Steps: change.Shorten(record.Steps, mostListed), Losses: t.point().Losses, Scripts: []ScriptChange{}}
	changes, err := s.changesOf(t)
	var changed []mirror.Pair
	for _, pair := range changes.pairs {
		if !pair.Changed {
			continue
		}
		script := ScriptChange{Path: changes.path(pair), Change: history.Verb(pair)}
		if pair.Moved {
			script.MovedTo = changes.after.Text(pair.After.Route)
		}
		detail.Scripts, changed = append(detail.Scripts, script), append(changed, pair)
	}
	return detail, changed, err
}

func (s *Service) texts(pair mirror.Pair) (diff catalog.Diff, _ error) {
	for text, script := range map[*string]*mirror.Script{&diff.Before: pair.Before, &diff.After: pair.After} {
		if script == nil || script.Source == "" {
			continue
		}
		content, err := s.History.Mirror.Read(script.Source)
		if err != nil {
			return diff, err
		}
		*text = string(content)
	}
	return diff, nil
}

// show gives one page of a step's scripts, with their diffs.
func (s *Service) show(t timeline, offset int) (out Output, _ error) {
	detail, pairs, err := s.detail(t)
	if err != nil {
		return out, err
	}
	all, room := detail.Scripts, results.PageSize
	detail.Scripts, out.Checkpoint, out.Total = []ScriptChange{}, &detail, len(all)
	for i := max(offset, 0); i < len(all); i++ {
		texts, err := s.texts(pairs[i])
		if err != nil {
			return out, err
		}
		script := all[i]
		if script.Diff = change.Diff(texts.Before, texts.After); len(script.Diff) > results.PageSize {
			script.Diff = string(results.Start([]byte(script.Diff), results.PageSize)) + "\n… The rest of this diff is on the History screen."
		}
		if room -= len(script.Diff) + len(script.Path) + entrySize; room < 0 && len(detail.Scripts) > 0 {
			out.NextOffset = i
			break
		}
		detail.Scripts = append(detail.Scripts, script)
	}
	return out, nil
}
