// Package lease knows which agent holds each Studio's playtest, so that agents do not stop or steer each other's.
package lease

import (
	"cmp"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// CodeHeld is the refusal of a playtest that is someone else's.
const CodeHeld = "playtest_held"

// Playtests holds the leases. Each method takes a Studio whose Playing is fresh, as Link.Verify returns it.
type Playtests struct {
	Connections *connections.Registry

	mu   sync.Mutex
	held map[string]holding
}

type holding struct {
	caller catalog.Caller
	// pinned lasts until it is released; any other only while the Studio is seen playing.
	pinned bool
	// playtestID is empty until the playtest has been seen running.
	playtestID string
}

// Start makes the caller the holder of the playtest that it is about to start. If one runs already, it stays whose it is.
func (p *Playtests) Start(caller catalog.Caller, studio place.Studio) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.rival(caller, studio); err != nil {
		return err
	}
	if _, held := p.held[studio.StudioID]; !held && !studio.Playing {
		p.set(studio, holding{caller: caller})
	}
	return nil
}

// Pin keeps other agents out of a Studio's playtests until release, however often the caller starts and stops them.
// It refuses a playtest that the person started.
func (p *Playtests) Pin(caller catalog.Caller, studio place.Studio) (release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.held[studio.StudioID]; held.pinned {
		return nil, heldBy(held.caller)
	}
	if err := p.mayStop(caller, studio); err != nil {
		return nil, err
	}
	p.set(studio, holding{caller: caller, pinned: true})
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.set(studio, holding{caller: caller})
	}, nil
}

// MaySteer refuses input to a playtest that another agent holds.
func (p *Playtests) MaySteer(caller catalog.Caller, studio place.Studio) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rival(caller, studio)
}

// MayStop refuses to stop another agent's playtest, or the person's.
func (p *Playtests) MayStop(caller catalog.Caller, studio place.Studio) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.mayStop(caller, studio)
}

// Ended records that no playtest of ours runs any more, so that the next one is not taken for it.
func (p *Playtests) Ended(studio place.Studio) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.held[studio.StudioID].pinned {
		delete(p.held, studio.StudioID)
	}
}

// Seen ties a lease to the playtest that runs now, so that it does not pass to one that the person starts later.
func (p *Playtests) Seen(studio place.Studio) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if studio.Playing {
		p.current(studio)
	}
}

// current returns a Studio's lease, and forgets one whose playtest has ended.
func (p *Playtests) current(studio place.Studio) (holding, bool) {
	held, found := p.held[studio.StudioID]
	if !found || held.pinned {
		return held, found
	}
	held.playtestID = cmp.Or(held.playtestID, studio.PlaytestID)
	if !studio.Playing || (studio.PlaytestID != "" && studio.PlaytestID != held.playtestID) {
		delete(p.held, studio.StudioID)
		return holding{}, false
	}
	p.set(studio, held)
	return held, true
}

// Holder names the client whose playtest runs in a Studio. It is empty for the person's.
func (p *Playtests) Holder(studio place.Studio) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	held, _ := p.current(studio)
	return held.caller.Client
}

func (p *Playtests) mayStop(caller catalog.Caller, studio place.Studio) error {
	if err := p.rival(caller, studio); err != nil {
		return err
	}
	if _, held := p.held[studio.StudioID]; !held && studio.Playing && !caller.IsPerson() {
		return problem.Refuse(CodeHeld, "This playtest was not started through Studio Sidecar, so it is the person's.").
			WithFix("Ask the person to stop it.")
	}
	return nil
}

// rival returns the refusal when another connection holds the lease. One that has left holds nothing against others.
func (p *Playtests) rival(caller catalog.Caller, studio place.Studio) error {
	held, found := p.current(studio)
	if !found || held.caller.Connection == caller.Connection {
		return nil
	}
	if _, connected := p.Connections.Find(held.caller.Connection); held.pinned || (connected && !caller.IsPerson()) {
		return heldBy(held.caller)
	}
	return nil
}

func (p *Playtests) set(studio place.Studio, held holding) {
	if p.held == nil {
		p.held = map[string]holding{}
	}
	p.held[studio.StudioID] = held
}

func heldBy(holder catalog.Caller) error {
	return problem.Refuse(CodeHeld, "%s is running a playtest in this Studio.", holder.Client).WithFix("Wait until it has finished.")
}
