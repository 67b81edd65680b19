package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/atomicfile"
)

const (
	format  = 1
	logFile = "restore-points.jsonl"
)

// History appends points to a log, in which a later line replaces an earlier one with the same id.
// What they name is flushed already, so a point costs a write but no wait for the disk.
type History struct {
	Settings *settings.Service
	Mirror   *mirror.Mirror
	Engine   *change.Engine
	dir      statedir.Dir
	bus      *events.Bus

	mu sync.Mutex
	// points is oldest first.
	points []Point
	// copied holds the Studios and files whose saved place has been copied.
	copied sync.Map
}

// Open reads the log.
func Open(dir statedir.Dir, bus *events.Bus, scripts *mirror.Mirror) (*History, error) {
	h := &History{Mirror: scripts, Engine: &change.Engine{Mirror: scripts}, dir: dir, bus: bus}
	log, err := os.ReadFile(dir.Path(logFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	positions := map[string]int{}
	for line := range bytes.Lines(log) {
		var point Point
		err := json.Unmarshal(line, &point)
		if point.Format > format {
			return nil, store.NewerFormat(dir.Path(logFile), point.Format)
		}
		// A line is torn when the machine lost power while it was written.
		if position, known := positions[point.ID]; err == nil && known {
			h.points[position] = point
		} else if err == nil {
			positions[point.ID], h.points = len(h.points), append(h.points, point)
		}
	}
	h.points = slices.DeleteFunc(h.points, func(point Point) bool { return point.Removed || point.Before == "" })
	return h, nil
}

// put adds or replaces a point.
func (h *History) put(point Point) error {
	point.Format = format
	line, err := json.Marshal(point)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	file, err := os.OpenFile(h.dir.Path(logFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The line starts with its break, so that it never joins a torn one.
	_, err = file.Write(append([]byte{'\n'}, line...))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	i := len(h.points) - 1
	for i >= 0 && h.points[i].ID != point.ID {
		i--
	}
	switch {
	case i >= 0 && point.Removed:
		h.points = slices.Delete(h.points, i, i+1)
	case i >= 0:
		h.points[i] = point
	case !point.Removed:
		h.points = append(h.points, point)
	}
	return nil
}

// rewrite replaces the log with one line for each point. The lock is held.
func (h *History) rewrite(points []Point) error {
	var log bytes.Buffer
	for _, point := range points {
		if err := json.NewEncoder(&log).Encode(point); err != nil {
			return err
		}
	}
	if err := atomicfile.Write(h.dir.Path(logFile), log.Bytes(), 0o600); err != nil {
		return err
	}
	h.points = points
	return nil
}

// Points returns a place's points, or for an empty key every place's, newest first.
func (h *History) Points(placeKey string) (points []Point) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, point := range slices.Backward(h.points) {
		if placeKey == "" || point.Place.Key() == placeKey {
			points = append(points, point)
		}
	}
	return points
}

// Remove forgets a point. Its content goes at the next pruning.
func (h *History) Remove(id string) error {
	defer h.bus.Publish(Topic, nil)
	return h.put(Point{ID: id, Removed: true})
}

// Undone returns the ids of those points, given newest first, that a restore has taken back and none has redone.
func Undone(points []Point) map[string]bool {
	undone := map[string]bool{}
	for _, point := range points {
		if undone[point.ID] {
			continue
		}
		for _, id := range point.Undoes {
			undone[id] = true
		}
	}
	return undone
}
