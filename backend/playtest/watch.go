package playtest

import (
	"context"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/console"
	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	// watchGap is short because Studio keeps only its last 500 lines or so.
	watchGap   = time.Second
	pageBudget = 30_000
	// mostLines bounds what a game that prints without end can make us keep. Warnings and errors are always kept.
	mostLines = 50_000
)

// watch collects what is printed during a run.
type watch struct {
	control

	mu      sync.Mutex
	readers []*console.Reader
	lines   []console.Line
	// blind says why some output was not seen.
	blind string
}

// follow moves on to the DataModels that are live now. With skip, what they have printed so far is not ours.
func (w *watch) follow(ctx context.Context, playing, skip bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	dataModels := []place.DataModel{place.Edit}
	if w.readers = nil; playing {
		dataModels = []place.DataModel{place.Server, place.Client}
	}
	for _, dataModel := range dataModels {
		reader := &console.Reader{Link: w.link, Studio: w.studio, DataModel: dataModel}
		w.readers = append(w.readers, reader)
		if skip {
			w.note(reader.Skip(ctx))
		}
	}
}

// drain reads what is new. It is the last chance to when final is set, so only then is a failure a loss.
func (w *watch) drain(ctx context.Context, final bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, reader := range w.readers {
		for more := true; more; {
			var lines []console.Line
			var err error
			if lines, more, err = reader.Next(ctx, pageBudget); final {
				w.note(err)
			}
			w.keep(lines)
		}
		if reader.Missed {
			w.blind = "The game printed faster than Studio keeps its output, so errors may have been missed."
		}
	}
}

func (w *watch) keep(lines []console.Line) {
	if len(w.lines) > mostLines {
		lines = slices.DeleteFunc(lines, func(line console.Line) bool { return line.Level != console.Error && line.Level != console.Warning })
	}
	w.lines = append(w.lines, console.Collapse(lines)...)
}

func (w *watch) note(err error) {
	if err != nil {
		w.blind = "The output could not be read. " + problem.From(err).Cause
	}
}

// keepUp drains until ctx ends.
func (w *watch) keepUp(ctx context.Context) {
	for delay.For(ctx, watchGap) == nil {
		w.drain(ctx, false)
	}
}

// seen returns the output so far, and why it may not be all.
func (w *watch) seen() ([]console.Line, string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.lines), w.blind
}
