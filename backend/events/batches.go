package events

import (
	"iter"
	"time"
)

// Batches groups each event with those that follow within gather, so that a busy hub causes few redraws.
// It ends when the stream closes.
func Batches(stream <-chan Event, gather time.Duration) iter.Seq[[]Event] {
	return func(yield func([]Event) bool) {
		for first := range stream {
			if !yield(gatherUntil(time.After(gather), stream, first)) {
				return
			}
		}
	}
}

func gatherUntil(deadline <-chan time.Time, stream <-chan Event, batch ...Event) []Event {
	for {
		select {
		case event, open := <-stream:
			if !open {
				return batch
			}
			batch = append(batch, event)
		case <-deadline:
			return batch
		}
	}
}
