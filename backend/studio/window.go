package studio

import (
	"cmp"
	"context"
	"strings"
	"time"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	probeLimit = 30 * time.Second
	// probePatience keeps one frozen Studio from holding up calls to the others.
	probePatience = 5 * time.Second
	stateRetries  = 3
)

var identifyProgram = luau.Link(nil, "core/identify")

// window is what we know of one Studio. The link's lock guards it.
type window struct {
	row      row
	listedAt time.Time
	probe    *probe
	// writing has room for the one write that may be under way.
	writing chan struct{}
	// inDoubt says that a write may still be running.
	inDoubt bool
}

// identity is a DataModel's own word on which place it is.
type identity struct {
	PlaceID place.ID  `json:"placeId"`
	GameID  place.ID  `json:"gameId"`
	DebugID string    `json:"debugId"`
	Name    luau.Text `json:"name"`
}

// probe asks a window what it has open. Its answer is kept until the list or a guard says otherwise.
type probe struct {
	started    time.Time
	done       chan struct{}
	identity   identity
	dataModels []place.DataModel
	err        error
}

func (l *Link) windowLocked(studioID string) *window {
	if l.windows[studioID] == nil {
		l.windows[studioID] = &window{listedAt: time.Now(), writing: make(chan struct{}, 1)}
	}
	return l.windows[studioID]
}

func (l *Link) withWindow(studioID string, use func(*window)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	use(l.windowLocked(studioID))
}

func (w *window) see(listed row, now time.Time) {
	if !w.row.samePlace(listed) {
		w.probe = nil
	}
	w.row, w.listedAt = listed, now
}

func (l *Link) forget(studioID string) { l.withWindow(studioID, func(w *window) { w.probe = nil }) }

func (l *Link) describe(ctx context.Context, listed row) place.Studio {
	if listed.saysEnough() {
		return listed.studio()
	}
	studio, err := l.identified(ctx, listed.studio(), probePatience)
	if err != nil {
		studio.Unavailable = problem.From(err).Cause
	}
	return studio
}

// identified adds the window's own word to what the list said of it.
func (l *Link) identified(ctx context.Context, studio place.Studio, patience time.Duration) (place.Studio, error) {
	var asked *probe
	l.withWindow(studio.StudioID, func(w *window) {
		if w.probe == nil {
			w.probe = &probe{started: time.Now(), done: make(chan struct{})}
			go l.runProbe(context.WithoutCancel(ctx), studio.StudioID, w.probe)
		}
		asked = w.probe
	})
	if err := asked.wait(ctx, patience); err != nil {
		return studio, err
	}
	playing := asked.dataModels[0] != place.Edit
	// A solo playtest has both a server and a client; each window of a multi-client one has just one.
	studio.TestWindow = playing && len(asked.dataModels) == 1 && studio.Name == ""
	studio.Playing = studio.Playing || playing
	studio.Name = cmp.Or(studio.Name, string(asked.identity.Name))
	studio.PlaceID, studio.GameID = asked.identity.PlaceID, asked.identity.GameID
	if !playing {
		studio.DebugID = asked.identity.DebugID
	} else if !studio.TestWindow {
		// The playtest will end without our hearing of it.
		l.forget(studio.StudioID)
	}
	return studio, nil
}

func (p *probe) wait(ctx context.Context, patience time.Duration) error {
	ctx, cancel := context.WithDeadline(ctx, p.started.Add(patience))
	defer cancel()
	select {
	case <-p.done:
	case <-ctx.Done():
	}
	select {
	case <-p.done:
		return p.err
	default:
		return explain("Request timeout").WithOutcome(problem.Failed)
	}
}

func (l *Link) runProbe(ctx context.Context, studioID string, p *probe) {
	defer close(p.done)
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	p.err = l.WithLive(ctx, studioID, func(live []place.DataModel) (err error) {
		p.dataModels = live
		p.identity, err = l.identify(ctx, studioID, live[0], luau.Guard{})
		return err
	})
	if p.err != nil {
		l.forget(studioID)
	}
}

func (l *Link) identify(ctx context.Context, studioID string, dataModel place.DataModel, guard luau.Guard) (found identity, err error) {
	reply, err := l.execute(ctx, studioID, guard, Call{Program: identifyProgram, DataModel: dataModel})
	if err == nil {
		err = reply.Decode(&found)
	}
	return found, err
}

// DataModels returns those that a Studio has now, at least one: Edit, or during a playtest Server and Client.
func (l *Link) DataModels(ctx context.Context, studioID string) ([]place.DataModel, error) {
	arguments := map[string]string{"studio_id": studioID}
	result, err := l.Send(ctx, "get_studio_state", arguments)
	// The list can lag behind a drop, so the first look may find a Studio that is not back yet.
	for try := 0; try < stateRetries && l.cameBack(ctx, studioID, err) && delay.For(ctx, retryGap) == nil; try++ {
		result, err = l.Send(ctx, "get_studio_state", arguments)
	}
	if err != nil {
		return nil, problem.From(err).WithOutcome(problem.Failed)
	}
	_, after, _ := strings.Cut(TextOf(result), "Available DataModels:")
	line, _, _ := strings.Cut(after, "\n")
	var available []place.DataModel
	for _, dataModel := range []place.DataModel{place.Edit, place.Server, place.Client} {
		if strings.Contains(line, string(dataModel)) {
			available = append(available, dataModel)
		}
	}
	if len(available) == 0 {
		return nil, problem.New("unknown_reply", "Studio names no DataModel in its state: %.300s", TextOf(result)).
			WithFix("Wait until the place has loaded.")
	}
	return available, nil
}
