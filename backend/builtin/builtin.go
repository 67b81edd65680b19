// Package builtin offers Studio's own tools, behind the same target check, gate and record as ours.
package builtin

import (
	"context"
	"encoding/json"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/lease"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/store"
	"studio-sidecar/backend/studio"
	"studio-sidecar/backend/tools"
)

const (
	// listPatience is how long a search or a tool list waits for Studio. With none open, StudioMCP can take 20 s.
	listPatience = 5 * time.Second
	listLimit    = 30 * time.Second
	ourPrefix    = "roblox_"
	storeKey     = "last"
)

// Options are what the tools work through.
type Options struct {
	DB       *store.DB
	Bus      *events.Bus
	Settings *settings.Service
	Mirror   *mirror.Mirror
	History  *history.History
	Projects *projects.Service
	Leases   *lease.Playtests
}

// Service knows the tools that Studio last offered, also across restarts, so that lists do not wait for it.
type Service struct {
	Options
	link   *studio.Link
	stored store.Table[[]definition]

	listing sync.Mutex

	mu          sync.Mutex
	definitions []definition
	operations  catalog.Catalog
	latest      *survey
}

// definition is a tool as Studio lists it.
type definition struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// survey is one asking of Studio for its tools.
type survey struct {
	started time.Time
	done    chan struct{}
	// stub is the process that answered, and 0 if none did.
	stub int
}

// Open loads the tools that were seen last.
func Open(options Options) (*Service, error) {
	s := &Service{Options: options, link: options.Mirror.Link, stored: store.NewTable[[]definition](options.DB, "studio-tools")}
	definitions, _, err := s.stored.Get(storeKey)
	s.adopt(definitions)
	s.link.OnToolsChanged = func() { s.survey() }
	return s, err
}

func (s *Service) known() catalog.Catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.operations
}

// Expects implements tools.Discovered.
func (s *Service) Expects(name string) bool {
	if _, classified := classify(name); classified || strings.HasPrefix(name, ourPrefix) {
		return classified
	}
	_, offered := s.Current(context.Background()).Find(name)
	return offered
}

// Current implements tools.Discovered. A stub says when its tools change, so each is asked only once.
func (s *Service) Current(ctx context.Context) catalog.Catalog {
	s.mu.Lock()
	latest := s.latest
	s.mu.Unlock()
	if latest == nil || (latest.finished() && (latest.stub == 0 || latest.stub != s.link.StubPID())) {
		latest = s.survey()
	}
	ctx, cancel := context.WithDeadline(ctx, latest.started.Add(listPatience))
	defer cancel()
	latest.wait(ctx)
	return s.known()
}

// Find implements tools.Discovered.
func (s *Service) Find(ctx context.Context, name string) (catalog.Operation, bool, error) {
	if strings.HasPrefix(name, ourPrefix) {
		return catalog.Operation{}, false, nil
	}
	if op, found := s.Current(ctx).Find(name); found {
		return op, true, nil
	}
	open, err := s.link.List(ctx)
	if len(open) > 0 {
		s.survey().wait(ctx)
		op, found := s.known().Find(name)
		return op, found, nil
	}
	if !s.Expects(name) {
		return catalog.Operation{}, false, nil
	}
	if err == nil {
		err = problem.Refuse(studio.CodeNoStudio, "%s is one of Studio's own tools, and no Studio is attached.", name).WithFix(studio.AttachFix)
	}
	return catalog.Operation{}, false, err
}

func (s *Service) survey() *survey {
	asking := &survey{started: time.Now(), done: make(chan struct{})}
	s.mu.Lock()
	s.latest = asking
	s.mu.Unlock()
	go func() {
		defer close(asking.done)
		s.listing.Lock()
		defer s.listing.Unlock()
		definitions, err := s.list()
		if err == nil {
			asking.stub = s.link.StubPID()
		}
		// StudioMCP lists nothing while no Studio is open, but the tools will be back.
		if len(definitions) > 0 && s.adopt(definitions) {
			if err := s.stored.Put(storeKey, definitions); err != nil {
				slog.Warn("Studio's tools not stored", "error", err)
			}
			s.Bus.Publish(tools.Topic, nil)
		}
	}()
	return asking
}

func (v *survey) finished() bool {
	select {
	case <-v.done:
		return true
	default:
		return false
	}
}

func (v *survey) wait(ctx context.Context) {
	select {
	case <-v.done:
	case <-ctx.Done():
	}
}

func (s *Service) list() (definitions []definition, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), listLimit)
	defer cancel()
	listed, err := s.link.Tools(ctx)
	// A new stub knows no tools until it has found a Studio.
	if err == nil && len(listed) == 0 && s.link.AnyAttached(ctx) {
		listed, err = s.link.Tools(ctx)
	}
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(listed)
	if err == nil {
		err = json.Unmarshal(encoded, &definitions)
	}
	return definitions, err
}

// adopt reports whether the definitions are new.
func (s *Service) adopt(definitions []definition) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reflect.DeepEqual(definitions, s.definitions) {
		return false
	}
	s.definitions, s.operations = definitions, nil
	for _, defined := range definitions {
		if defined.Name == setActiveStudio {
			continue
		}
		if op, err := s.define(defined); err == nil {
			s.operations = append(s.operations, op)
		} else {
			slog.Warn("one of Studio's tools has a schema that cannot be used", "tool", defined.Name, "error", err)
		}
	}
	return true
}
