package tray

import (
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/restore"
)

func (s *session) historySection() section {
	return section{topics: []string{history.Topic}, build: func(ctx context.Context) (part, error) {
		known, err := call[restore.Places](ctx, s, "history_places", catalog.None{})
		if err != nil || len(known.Places) == 0 {
			return part{}, err
		}
		var newest *restore.Place
		for _, place := range known.Places {
			if place.Last != nil && (newest == nil || place.Last.Time.After(newest.Last.Time)) {
				newest = &place
			}
		}
		items := []item{{title: "History…", click: s.openWindow("history")}}
		if newest != nil {
			items = append([]item{s.undoItem(*newest)}, items...)
		}
		return part{items: items}, nil
	}}
}

// undoItem never forces: overwriting later work is decided in the window, where it can be seen.
func (s *session) undoItem(place restore.Place) item {
	step := place.Last
	title := fmt.Sprintf("Undo %s in %s: %s", step.Client, place.Name, step.Title)
	return item{title: title, key: step.ID, click: func(ctx context.Context) (string, error) {
		out, err := call[restore.Output](ctx, s, "roblox_checkpoint", restore.Input{Target: place.Target, Action: "restore", ID: step.ID})
		switch {
		case problem.Has(err, restore.CodeLaterWork):
			return "", problem.From(err).WithFix("Open History to decide.")
		case err != nil:
			return "", err
		case !out.Restored.Complete:
			return "Undone in part. " + strings.Join(out.Restored.NotRestored, " "), nil
		default:
			return "Undone: " + step.Title + ".", nil
		}
	}}
}
