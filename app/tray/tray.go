package tray

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/platform/desktop"
)

const (
	appName    = "Studio Sidecar"
	gatherTime = 50 * time.Millisecond
	retryEvery = time.Second
	// resultTime is how long a click's result stays in the menu, for those who have notifications off.
	resultTime = time.Minute
)

// Possible reports whether the hub should show a tray: there is a desktop, and a window to open from it.
func Possible() bool {
	_, err := windowProgram()
	return builtIn && err == nil && desktop.CanShowTray()
}

// Run shows the tray for as long as serve runs the hub, and returns its error. It needs the main goroutine.
func Run(ctx context.Context, dir statedir.Dir, serve func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &session{dir: dir, stop: stop}
	s.hub = hubclient.New(hubclient.Options{Dir: dir, Caller: hubclient.ThisProcess(catalog.FaceTray)})
	defer s.hub.Close()

	served := make(chan struct{})
	var err error
	go func() {
		defer close(served)
		defer stop()
		err = serve(ctx)
	}()
	t := &tray{session: s, sections: s.sections()}
	t.parts = make([]part, len(t.sections))
	show(func() { t.follow(ctx) }, stop, served)
	return err
}

// tray keeps the menu in step with the hub.
type tray struct {
	session  *session
	sections []section

	mu     sync.Mutex
	parts  []part
	result *item
	state  icon.State
	// drawn describes the menu on show. Redrawing closes an open menu, so it is done only for a change.
	drawn string
}

func (t *tray) follow(ctx context.Context) {
	var topics []string
	for _, section := range t.sections {
		topics = append(topics, section.topics...)
	}
	for {
		if stream, err := t.session.hub.Follow(ctx, topics...); err == nil {
			t.followStream(ctx, stream)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryEvery):
		}
	}
}

// followStream gives each section its own goroutine, so that a slow one never holds up an approval.
func (t *tray) followStream(ctx context.Context, stream <-chan events.Event) {
	var building sync.WaitGroup
	defer building.Wait()
	stale := make([]chan struct{}, len(t.sections))
	for i := range t.sections {
		stale[i] = make(chan struct{}, 1)
		stale[i] <- struct{}{}
		defer close(stale[i])
		building.Go(func() {
			for range stale[i] {
				t.rebuild(ctx, i)
			}
		})
	}
	for batch := range events.Batches(stream, gatherTime) {
		for i, section := range t.sections {
			fired := slices.ContainsFunc(batch, func(event events.Event) bool { return slices.Contains(section.topics, event.Topic) })
			if fired && len(stale[i]) == 0 {
				stale[i] <- struct{}{}
			}
		}
	}
}

func (t *tray) rebuild(ctx context.Context, index int) {
	built, err := t.sections[index].build(ctx)
	if err != nil {
		built.items = append(built.items, item{title: problem.From(err).Cause})
	}
	t.change(ctx, func() { t.parts[index] = built })
}

func (t *tray) change(ctx context.Context, edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	state, status := icon.Idle, "Waiting for Roblox Studio"
	for _, part := range t.parts {
		if part.state > state {
			state, status = part.state, part.status
		}
	}
	groups := [][]item{{{title: status}}}
	if t.result != nil {
		groups[0] = append(groups[0], *t.result)
	}
	for _, part := range t.parts {
		if len(part.items) > 0 {
			groups = append(groups, part.items)
		}
	}
	if ctx.Err() != nil {
		return
	}
	if state != t.state {
		t.state = state
		setIcon(state)
	}
	if description := describe(slices.Concat(groups...)); description != t.drawn {
		t.drawn = description
		draw(status, groups, func(clicked item) { t.click(ctx, clicked) })
	}
}

func describe(items []item) string {
	var text strings.Builder
	for _, it := range items {
		fmt.Fprintf(&text, "%q %q %t %t [%s]", it.title, it.key, it.checked != nil && *it.checked, it.click != nil, describe(it.items))
	}
	return text.String()
}

func (t *tray) click(ctx context.Context, clicked item) {
	title := appName
	result, err := clicked.click(ctx)
	if err != nil {
		title, result = clicked.title+" failed", problem.From(err).Error()
	}
	if result == "" {
		return
	}
	line := &item{title: result}
	t.change(ctx, func() { t.result = line })
	time.AfterFunc(resultTime, func() {
		t.change(ctx, func() {
			if t.result == line {
				t.result = nil
			}
		})
	})
	if err := t.session.notify(ctx, title, result); err != nil {
		slog.Warn("a result is only in the tray's menu", "error", err)
	}
}
