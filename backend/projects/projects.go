// Package projects knows the person's project folders: which places they claim, and which connection works in which.
package projects

import (
	"log/slog"
	"maps"
	"os"
	"reflect"
	"slices"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/store"
	"studio-sidecar/backend/watch"
)

// Topic announces that something about a project changed.
const Topic = "projects"

// Service is the registry.
type Service struct {
	bus   *events.Bus
	table store.Table[record]

	mu    sync.Mutex
	known map[string]*entry
}

// record is what is stored of a project.
type record struct {
	Dir string `json:"dir"`
	// Claimed is by Rojo file, as last read. It keeps a place guarded while the project's files are broken.
	Claimed map[string]place.Set `json:"claimed,omitempty"`
	Trusted string               `json:"trusted,omitempty"`
}

type entry struct {
	record
	project *watch.Value[*project.Project]
	trees   map[string]*watch.Value[*rojo.Tree]
}

// Open loads the list of known projects. Their files are read when first needed.
func Open(db *store.DB, bus *events.Bus) (*Service, error) {
	s := &Service{bus: bus, table: store.NewTable[record](db, "projects"), known: map[string]*entry{}}
	records, err := s.table.All("")
	for _, stored := range records {
		s.known[stored.Dir] = newEntry(stored)
	}
	return s, err
}

func newEntry(stored record) *entry {
	load := func(inputs *watch.Inputs) (*project.Project, error) { return project.Load(stored.Dir, inputs) }
	return &entry{record: stored, project: watch.New(load), trees: map[string]*watch.Value[*rojo.Tree]{}}
}

// Dirs lists the known projects' folders.
func (s *Service) Dirs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.known))
}

// Load returns the project in a canonical folder as it is now, and makes it a known one.
func (s *Service) Load(dir string) (*project.Project, error) {
	e := s.entry(dir)
	p, err := e.project.Get()
	if err != nil {
		return nil, err
	}
	s.update(e, func(stored *record) {
		claimed := map[string]place.Set{}
		for _, file := range p.Rojo {
			claimed[file.Path] = file.Claimed()
			if before, found := stored.Claimed[file.Path]; found && file.Err != nil {
				claimed[file.Path] = before
			}
		}
		stored.Claimed = claimed
	})
	return p, nil
}

func (s *Service) entry(dir string) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known[dir] == nil {
		s.known[dir] = newEntry(record{Dir: dir})
		s.save(s.known[dir].record)
	}
	return s.known[dir]
}

func (s *Service) update(e *entry, change func(*record)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := e.record
	if change(&e.record); !reflect.DeepEqual(before, e.record) && s.known[e.Dir] == e {
		s.save(e.record)
	}
}

func (s *Service) stored(dir string) record {
	e := s.entry(dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	return e.record
}

// save lets the hub go on from memory when the disk is full.
func (s *Service) save(stored record) {
	if err := s.table.Put(stored.Dir, stored); err != nil {
		slog.Error("project not stored", "dir", stored.Dir, "error", err)
	}
	s.bus.Publish(Topic, nil)
}

// Mappings resolves each of a project's Rojo files.
func (s *Service) Mappings(p *project.Project) []ownership.Mapping {
	mappings := make([]ownership.Mapping, len(p.Rojo))
	for i, file := range p.Rojo {
		mappings[i] = s.mapping(p, file)
	}
	return mappings
}

func (s *Service) mapping(p *project.Project, file project.RojoFile) ownership.Mapping {
	e := s.entry(p.Dir)
	s.mu.Lock()
	if e.trees[file.Path] == nil {
		e.trees[file.Path] = watch.New(func(inputs *watch.Inputs) (*rojo.Tree, error) { return rojo.Resolve(file.Path, inputs) })
	}
	watched := e.trees[file.Path]
	s.mu.Unlock()
	tree, err := watched.Get()
	return ownership.Mapping{Project: p, File: file, Tree: tree, Err: err}
}

// Owners returns the Rojo files that decide ownership in a place. The caller's own project comes before others.
func (s *Service) Owners(caller catalog.Caller, studio place.Studio) ownership.Place {
	own := caller.Binding.Dir
	if own != "" {
		if claims := s.claims(own, studio); claims != nil {
			return claims
		}
	}
	var all ownership.Place
	for _, dir := range s.Dirs() {
		// A deleted clone claims nothing.
		if _, err := os.Stat(dir); dir != own && err == nil {
			all = append(all, s.claims(dir, studio)...)
		}
	}
	if all != nil || own == "" {
		return all
	}
	return s.assumed(own, studio)
}

// Context returns the owners of a call's place, and whether any project has to do with the call.
func (s *Service) Context(call *catalog.Call) (owners ownership.Place, inProject bool) {
	owners = s.Owners(call.Caller, call.Studio)
	return owners, len(owners) > 0 || call.Caller.Binding.Dir != ""
}

// Trespass says which of the scripts that a call has changed in Studio belong to a project, or is empty.
func (s *Service) Trespass(call *catalog.Call, changed []mirror.Pair) string {
	if len(changed) == 0 {
		return ""
	}
	return s.Owners(call.Caller, call.Studio).Trespass(changed)
}

func (s *Service) claims(dir string, studio place.Studio) (claims ownership.Place) {
	p, err := s.Load(dir)
	claimed := s.stored(dir).Claimed
	if err != nil {
		for path, places := range claimed {
			if places.Has(studio) {
				return ownership.Place{{File: project.RojoFile{Path: path}, Err: err}}
			}
		}
		return nil
	}
	for _, file := range p.Rojo {
		if claimed[file.Path].Has(studio) {
			claims = append(claims, s.mapping(p, file))
		}
	}
	return claims
}

// assumed returns the Rojo files that name no place, which hold for the project's own connections alone.
func (s *Service) assumed(dir string, studio place.Studio) (assumed ownership.Place) {
	p, err := s.Load(dir)
	if err != nil {
		return ownership.Place{{Err: err}}
	}
	for _, file := range p.Rojo {
		if file.Places.Has(studio) {
			assumed = append(assumed, s.mapping(p, file))
		}
	}
	return assumed
}

// Trust refuses unless the person has trusted the project's commands as they are now.
func (s *Service) Trust(p *project.Project) error {
	trusted := s.stored(p.Dir).Trusted
	if trusted == p.Commands().Digest {
		return nil
	}
	state := "has not trusted its commands yet"
	if trusted != "" {
		state = "trusted its commands, but they have changed since"
	}
	return problem.Refuse("untrusted", "The project %s wants to run programs, and the person %s.", p.Name(), state).
		WithFix("Ask the person to review and trust them, under Projects in Studio Sidecar.")
}
