// Package notes keeps what agents want to remember about a place.
package notes

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

// Topic announces that a note came or went.
const Topic = "notes"

// All of a place's notes come back in one reply, so together they stay under what clients pass on whole.
const (
	longestNote = 500
	mostNotes   = 40
)

// Note is a note with the place that it is about.
type Note struct {
	place.Note
	Place place.Studio `json:"place"`
}

// Service stores the notes.
type Service struct {
	Gate        *gate.Gate
	Connections *connections.Registry
	Bus         *events.Bus
	Table       store.Table[Note]

	mu sync.Mutex
	// told holds, for each connection, the ids of the notes that it has been given.
	told map[string]map[string]bool
}

// Input is what to do with a place's notes.
type Input struct {
	place.Target
	Action string `json:"action" enum:"add,list,remove"`
	Text   string `json:"text,omitempty" jsonschema:"For add: one fact, in up to 500 bytes."`
	ID     string `json:"id,omitempty" jsonschema:"For remove: a note that this client wrote."`
}

// Output is the place's notes afterwards, oldest first.
type Output struct {
	Notes []place.Note `json:"notes"`
}

// All is every place's notes, oldest first.
type All struct {
	Notes []Note `json:"notes"`
}

// RemoveInput names a note.
type RemoveInput struct {
	ID string `json:"id"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		// A note changes nothing in the place, so it is never asked about.
		catalog.Define(catalog.About{
			Name: "roblox_notes", Title: "Keep notes about a place", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "Add, list or remove short notes about a place: conventions, decisions, where things are. " +
				"Later agents get them with their first roblox_place_guard, and the person can read and delete them.",
			Keywords: "remember memory recall forget later next session",
		}, s.use),
		catalog.Define(catalog.About{Name: "notes_list", Title: "List the notes", Effect: catalog.Read}, s.listAll),
		catalog.Define(catalog.About{Name: "notes_remove", Title: "Delete a note", Effect: catalog.Configure}, s.removeAny),
	}
}

func (s *Service) use(_ context.Context, call *catalog.Call, in Input) (Output, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.Action != "list" {
		if err := s.Gate.Check(call.Caller, gate.Request{Tool: call.Tool, Effect: catalog.Write}); err != nil {
			return Output{}, err
		}
		if err := s.change(call, in); err != nil {
			return Output{}, err
		}
		s.Bus.Publish(Topic, nil)
	}
	notes, err := s.of(call.Studio)
	s.tell(call.Caller, notes)
	return Output{notes}, err
}

func (s *Service) change(call *catalog.Call, in Input) error {
	notes, err := s.of(call.Studio)
	text := strings.TrimSpace(in.Text)
	switch {
	case err != nil:
		return err
	case in.Action == "remove":
		if !slices.ContainsFunc(notes, func(note place.Note) bool { return note.ID == in.ID && note.Author == call.Caller.Client }) {
			return problem.Refuse("no_such_note", "This client wrote no note %q for this place.", in.ID).WithFix("The person can delete any note.")
		}
		return s.Table.Delete(in.ID)
	case text == "" || len(text) > longestNote:
		return problem.Refuse("bad_arguments", "A note takes 1 to %d bytes of text, and this one has %d.", longestNote, len(text))
	case slices.ContainsFunc(notes, func(note place.Note) bool { return note.Text == text }):
		return nil
	case len(notes) >= mostNotes:
		return problem.Refuse("too_many_notes", "This place has %d notes already.", mostNotes).WithFix("Remove one that no longer holds.")
	}
	note := Note{Note: place.Note{ID: rand.Text()[:10], Author: call.Caller.Client, Time: time.Now(), Text: text}, Place: call.Studio}
	return s.Table.Put(note.ID, note)
}

// Untold returns the notes of a call's place that its connection has not been given yet.
func (s *Service) Untold(call *catalog.Call) ([]place.Note, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notes, err := s.of(call.Studio)
	notes = slices.DeleteFunc(notes, func(note place.Note) bool { return s.told[call.Caller.Connection][note.ID] })
	s.tell(call.Caller, notes)
	return notes, err
}

func (s *Service) tell(caller catalog.Caller, notes []place.Note) {
	if s.told[caller.Connection] == nil {
		stillHere := map[string]map[string]bool{caller.Connection: {}}
		for connection, ids := range s.told {
			if _, connected := s.Connections.Find(connection); connected {
				stillHere[connection] = ids
			}
		}
		s.told = stillHere
	}
	for _, note := range notes {
		s.told[caller.Connection][note.ID] = true
	}
}

func (s *Service) all() ([]Note, error) {
	notes, err := s.Table.All("")
	slices.SortFunc(notes, func(a, b Note) int { return a.Time.Compare(b.Time) })
	return notes, err
}

func (s *Service) of(studio place.Studio) ([]place.Note, error) {
	all, err := s.all()
	notes := []place.Note{}
	for _, note := range all {
		if note.Place.Key() == studio.Key() {
			notes = append(notes, note.Note)
		}
	}
	return notes, err
}

func (s *Service) listAll(context.Context, *catalog.Call, catalog.None) (All, error) {
	notes, err := s.all()
	return All{notes}, err
}

func (s *Service) removeAny(_ context.Context, _ *catalog.Call, in RemoveInput) (catalog.None, error) {
	if found, err := s.Table.Has(in.ID); err == nil && !found {
		return catalog.None{}, problem.Refuse("no_such_note", "There is no note %q. It may have been deleted already.", in.ID)
	}
	defer s.Bus.Publish(Topic, nil)
	return catalog.None{}, s.Table.Delete(in.ID)
}
