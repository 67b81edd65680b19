// Package settings holds the person's choices.
package settings

import (
	"maps"
	"slices"
	"sync"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/loginitem"
)

// Topic announces a change of settings.
const Topic = "settings"

// Profile is a column of the permission table.
type Profile string

// The profiles, strictest first.
const (
	Observe    Profile = "observe"
	Develop    Profile = "develop"
	Autonomous Profile = "autonomous"
)

// Rule is what the gate does with a call.
type Rule string

// The rules, strictest first.
const (
	Deny  Rule = "deny"
	Ask   Rule = "ask"
	Allow Rule = "allow"
)

// Values is every setting. Each has a row in keys.go.
type Values struct {
	Profile      Profile         `json:"profile"`
	Paused       bool            `json:"paused"`
	Tools        map[string]Rule `json:"tools"`
	UploadRoots  []string        `json:"uploadRoots"`
	AlphaBleed   bool            `json:"alphaBleed"`
	StudioPath   string          `json:"studioPath"`
	Stub         []string        `json:"stub"`
	CleanOrphans bool            `json:"cleanOrphans"`

	StartAtLogin  bool `json:"startAtLogin"`
	Notifications bool `json:"notifications"`
	UploadsOnly   bool `json:"uploadsOnly"`
	Checklist     bool `json:"checklist"`
	// ProfileChosen has no key: setting the profile sets it.
	ProfileChosen bool `json:"profileChosen"`
}

func defaults() Values {
	return Values{
		Notifications: true, Checklist: true,
		Profile: Develop, Tools: map[string]Rule{}, UploadRoots: []string{}, AlphaBleed: true, Stub: []string{},
	}
}

func (v Values) clone() Values {
	v.Tools = maps.Clone(v.Tools)
	v.UploadRoots = slices.Clone(v.UploadRoots)
	v.Stub = slices.Clone(v.Stub)
	return v
}

// Service reads and changes the stored settings.
type Service struct {
	// IsTool tells a tool's name from a misspelling. It is set once the catalogue is complete.
	IsTool func(name string) bool
	// Login is what the login item runs.
	Login loginitem.Command

	table store.Table[Values]
	bus   *events.Bus

	mu      sync.Mutex
	current Values
}

// Open loads the settings.
func Open(db *store.DB, bus *events.Bus) (*Service, error) {
	s := &Service{table: store.NewTable[Values](db, "settings"), bus: bus}
	stored, found, err := s.table.Get("current")
	s.current = stored
	if !found {
		s.current = defaults()
	}
	return s, err
}

// Current returns a copy of the settings.
func (s *Service) Current() Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current.clone()
}

// Change edits the settings, stores them and announces it.
func (s *Service) Change(edit func(*Values)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readLoginItem()
	changed := s.current.clone()
	edit(&changed)
	if changed.StartAtLogin != s.current.StartAtLogin {
		if err := s.writeLoginItem(changed.StartAtLogin); err != nil {
			return err
		}
	}
	if err := s.table.Put("current", changed); err != nil {
		return err
	}
	s.current = changed
	s.bus.Publish(Topic, changed)
	return nil
}
