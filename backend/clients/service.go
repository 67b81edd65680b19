// Package clients registers Studio Sidecar with AI clients by editing their config files,
// and leaves every byte outside the entries concerned as it was.
package clients

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/process"
)

// Topic announces that a client's file changed, or that a change waits for a client to quit.
const Topic = "clients"

// Keys is where the Open Cloud key is kept.
type Keys interface {
	// Stored is empty when there is no key.
	Stored(ctx context.Context) (string, error)
	Store(ctx context.Context, key string) error
}

// Options are what the service needs from the rest of the product and from the system.
type Options struct {
	// Machine is asked at each call, so that a hub with no home folder still starts.
	Machine func() (Machine, error)
	Dir     statedir.Dir
	DB      *store.DB
	Bus     *events.Bus
	Keys    Keys
	// Callers lists who is connected to the hub.
	Callers   func() []catalog.Caller
	Processes func(ctx context.Context, wanted func(name string) bool) ([]process.Info, error)
	Handshake func(ctx context.Context, started Launch) (tools int, err error)
}

// Service reads and changes registrations.
type Service struct {
	options       Options
	registrations store.Table[registration]
	changes       store.Table[change]

	// writing lets one change at a time read, write and record.
	writing sync.Mutex

	mu      sync.Mutex
	waiting []*waiter
	// watched are the files that anyone has been told about.
	watched map[string]bool
}

// New returns the service.
func New(options Options) *Service {
	return &Service{
		options:       options,
		registrations: store.NewTable[registration](options.DB, "client-registrations"),
		changes:       store.NewTable[change](options.DB, "client-changes"),
		watched:       map[string]bool{},
	}
}

// view is the machine as one caller sees it.
type view struct {
	Machine
	// fromTerminal is set when the caller said where its clients' files are.
	fromTerminal bool
}

func (s *Service) view(caller catalog.Caller, from *Surroundings) (view, error) {
	machine, err := s.options.Machine()
	seen := view{Machine: machine, fromTerminal: from != nil}
	seen.Path = cmp.Or(caller.Path, seen.Path)
	if from != nil {
		seen.Surroundings = *from
	} else if seen.Env[statedir.Variable] == seen.usualStateFolder() {
		// A hub is always told its folder, even when the person chose none.
		delete(seen.Env, statedir.Variable)
	}
	return seen, err
}

func registrationKey(c client, t target) string { return c.id + " " + t.id() }

// status reads a client's usual files, and the others that we registered in.
func (s *Service) status(v view, c client) (Status, error) {
	known, err := s.registrations.All(c.id + " ")
	if err != nil {
		return Status{}, err
	}
	targets, installed := c.locate(v.Machine)
	remembered := map[string]registration{}
	for _, made := range known {
		t := made.Target
		remembered[t.id()] = made
		if t.Under != nil || !exists(t.Path) || slices.ContainsFunc(targets, func(usual target) bool { return usual.id() == t.id() }) {
			continue
		}
		switch {
		case t.Scope == ScopeProject:
			targets = append(targets, t)
		case v.fromTerminal:
			// Its variables say where the client looks now.
		case !installed && t.Scope == ScopeUser:
			// A terminal's variables led there, and the window does not have them.
			targets[0], installed = t, true
		default:
			t.Scope = ScopeOptional
			targets = append(targets, t)
		}
	}
	status := c.inspect(v.Machine, targets, installed || v.hasApp(c.app) || v.hasCommand(c.command), remembered)
	status.Connected = slices.ContainsFunc(s.agents(), c.introducedAs)
	s.mu.Lock()
	status.Waiting = slices.ContainsFunc(s.waiting, func(w *waiter) bool { return w.client == c.id })
	for _, t := range targets {
		s.watched[t.Path] = true
	}
	s.mu.Unlock()
	last, err := s.lastChange(c)
	if last != nil {
		status.Undo = last.Action
	}
	return status, err
}

// agents lists the names of the MCP clients that are connected.
func (s *Service) agents() []string {
	names := map[string]bool{}
	for _, caller := range s.options.Callers() {
		if caller.Face == catalog.FaceMCP && caller.Client != checkerName {
			names[caller.Client] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Overview is every client's status.
type Overview struct {
	Clients []Status `json:"clients"`
	// Others are connected clients that are not in the table.
	Others []string `json:"others,omitempty"`
	// Uncovered is a sentence about the clients that have Studio's own entry, if any has.
	Uncovered string `json:"uncovered,omitempty"`
}

// Overview reads every client's files, as the window sees them.
func (s *Service) Overview() (Overview, error) {
	return s.List(context.Background(), &catalog.Call{}, StatusInput{})
}

func (s *Service) overview(v view, rows []client) (Overview, error) {
	overview := Overview{Others: s.agents()}
	for _, c := range table() {
		overview.Others = slices.DeleteFunc(overview.Others, c.introducedAs)
	}
	var direct []string
	for _, c := range rows {
		status, err := s.status(v, c)
		if err != nil {
			return Overview{}, err
		}
		overview.Clients = append(overview.Clients, status)
		if status.BuiltIn {
			direct = append(direct, c.name)
		}
	}
	if len(direct) > 0 {
		overview.Uncovered = strings.Join(direct, ", ") + " can also reach Studio through Studio's own entry. Approvals, pause and undo do not cover that route."
	}
	return overview, nil
}
