package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/mirror"
)

// limits say what is kept. The size counts all stored scripts, subtrees and place files.
type limits struct {
	age   time.Duration
	bytes int64
	// steps and quietSteps are for each place. Code that changed nothing must not push out code that did.
	steps, quietSteps int
}

func (h *History) chosenLimits() limits {
	return limits{age: 30 * 24 * time.Hour, bytes: int64(h.Settings.Current().HistoryMiB) << 20, steps: 5000, quietSteps: 200}
}

const (
	pruneEvery = 24 * time.Hour
	stampFile  = "restore-points.pruned"
)

// Run prunes once a day, at a time when no call is using the mirror, until ctx ends.
func (h *History) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if stamp, err := os.Stat(h.dir.Path(stampFile)); err != nil || time.Since(stamp.ModTime()) > pruneEvery {
			pruned, err := h.prune(h.chosenLimits())
			if pruned && err == nil {
				err = os.WriteFile(h.dir.Path(stampFile), []byte(time.Now().Format(time.RFC3339)), 0o600)
			}
			if err != nil {
				slog.Warn("restore points not pruned", "error", err)
			}
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
		}
	}
}

func (h *History) prune(most limits) (bool, error) {
	oldest := time.Now().Add(-most.age)
	return h.Mirror.Sweep(oldest, func(keeper *mirror.Keeper) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		var kept []Point
		type group struct {
			place string
			quiet bool
		}
		counts, copies := map[group]int{}, map[string]bool{}
		for _, point := range slices.Backward(h.points) {
			in := group{point.Place.Key(), point.Summary == "" && !point.Undoable() && point.SavedCopy == ""}
			// A place's last change can be undone however much is stored.
			isOver := counts[in] > 0 && keeper.Bytes > most.bytes
			if isOver || point.Time.Before(oldest) || counts[in] >= most.steps || (in.quiet && counts[in] >= most.quietSteps) {
				continue
			}
			if err := h.keep(point, keeper, copies); err != nil {
				return err
			}
			kept, counts[in] = append(kept, point), counts[in]+1
		}
		slices.Reverse(kept)
		// The log goes first, so that a kill leaves spare content and never a point without its own.
		if err := h.rewrite(kept); err != nil {
			return err
		}
		h.bus.Publish(Topic, nil)
		return h.removeCopies(copies)
	})
}

func (h *History) keep(point Point, keeper *mirror.Keeper, copies map[string]bool) error {
	for _, id := range []string{point.Before, point.After} {
		if err := keeper.State(id); err != nil {
			return err
		}
	}
	if info, err := os.Stat(point.SavedCopy); err == nil && !copies[copyName(point)] {
		copies[copyName(point)], keeper.Bytes = true, keeper.Bytes+info.Size()
	}
	if !keeper.Content(point.Record) {
		return nil
	}
	record, err := h.Record(point)
	for _, hash := range change.Content(record.Undo) {
		keeper.Content(hash)
	}
	return err
}

func copyName(point Point) string { return filepath.Base(filepath.Dir(point.SavedCopy)) }

func (h *History) removeCopies(kept map[string]bool) error {
	folders, _ := os.ReadDir(h.dir.Path(copiesFolder))
	for _, folder := range folders {
		if !kept[folder.Name()] {
			if err := os.RemoveAll(h.dir.Path(copiesFolder, folder.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
