// Package settings holds the person's choices.
package settings

import (
	"encoding/json"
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
	HistoryMiB   int             `json:"historyMiB"`

	StartAtLogin  bool `json:"startAtLogin"`
	Notifications bool `json:"notifications"`
	UploadsOnly   bool `json:"uploadsOnly"`
	Checklist     bool `json:"checklist"`
	// ProfileChosen has no key: setting the profile sets it.
	ProfileChosen bool `json:"profileChosen"`
}

func defaults() Values {
	return Values{
		Notifications: true, Checklist: true, HistoryMiB: 1024,
		Profile: Develop, Tools: map[string]Rule{}, UploadRoots: []string{}, AlphaBleed: true, Stub: []string{},
	}
}

// stored is Values as the table holds them. A setting that the record lacks has its default, not zero.
type stored Values

func (s *stored) UnmarshalJSON(data []byte) error {
	*s = stored(defaults())
	return json.Unmarshal(data, (*Values)(s))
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

	table store.Table[stored]
	bus   *events.Bus

	mu      sync.Mutex
	current Values
}

// Open loads the settings.
func Open(db *store.DB, bus *events.Bus) (*Service, error) {
	s := &Service{table: store.NewTable[stored](db, "settings"), bus: bus}
	saved, found, err := s.table.Get("current")
	s.current = Values(saved)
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
	if err := s.table.Put("current", stored(changed)); err != nil {
		return err
	}
	s.current = changed
	s.bus.Publish(Topic, changed)
	return nil
}
