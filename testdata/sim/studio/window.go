package studio

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
	"time"

	"studiosim/wire"
)

// window is one row of the Studio list, with its own connection to the broker.
type window struct {
	studio *studio
	// key names the window to the engine.
	key      string
	testSide string

	mu         sync.Mutex
	id         string
	place      place
	mode       string
	conn       *wire.Conn
	openedAt   time.Time
	attachedAt time.Time
	// echoes holds a channel for each echo that the broker has yet to return, oldest first.
	echoes []chan struct{}
}

func (s *studio) addWindow(testSide string) *window {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &window{studio: s, key: strconv.Itoa(len(s.windows) + 1), testSide: testSide, id: newUUID(), mode: "Play"}
	s.windows = append(s.windows, w)
	return w
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (w *window) open(p place, game, scriptDir string) error {
	if p.file != "" {
		p.placeID, p.universeID = 0, 0
	}
	if err := w.build(p, game, scriptDir); err != nil {
		return err
	}
	w.update(func() {
		w.place, w.openedAt = p, time.Now()
		if w.studio.switches.Is("studio-id", "changes") {
			w.id = newUUID()
		}
		if w.testSide == "" {
			w.mode = "Edit"
		}
	})
	return nil
}

func (w *window) title() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.place.closed {
		return "Roblox Studio"
	}
	return w.place.title() + " - Roblox Studio"
}

// update changes the window and tells the broker.
func (w *window) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	if w.conn != nil {
		w.conn.Send(wire.Message{Kind: wire.Attach, Studios: []wire.Studio{w.describeLocked()}})
	}
}

func (w *window) refresh() { w.update(func() {}) }

func (w *window) describe() wire.Studio {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.describeLocked()
}

func (w *window) describeLocked() wire.Studio {
	set := w.studio.switches
	row, _ := json.Marshal(w.row())
	return wire.Studio{ID: w.id, Row: row, Version: set.Number("studio-version"), ToolSet: set.Get("tool-set")}
}

func (w *window) row() map[string]any {
	set := w.studio.switches
	row := map[string]any{"id": w.id, "name": nil}
	isLate := set.Is("list-names", "late") && (w.conn == nil || time.Since(w.attachedAt) < set.Duration("name-delay"))
	if !w.place.closed && w.testSide == "" && !set.Is("list-names", "never") && !isLate {
		row["name"] = w.place.listedName()
	}
	switch {
	case set.Is("list-shape", "id-name"):
	case set.Is("list-shape", "active"):
		row["active"] = false
	case w.place.closed:
		row["mode"], row["state"] = "Unavailable", "Place is not open"
	default:
		row["mode"], row["state"], row["persistedToCloud"] = w.mode, "Place is open", w.place.placeID != 0
		if w.place.placeID != 0 {
			row["placeId"], row["universeId"] = w.place.placeID, w.place.universeID
		} else if w.place.file != "" {
			row["file"] = w.place.file
		}
	}
	return row
}

// isLoading reports whether the place is listed but does not run Luau yet.
func (w *window) isLoading() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.openedAt) < w.studio.switches.Duration("luau-delay")
}
