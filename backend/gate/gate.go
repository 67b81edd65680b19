// Package gate decides whether a call may run, asking the person where the permission table says to.
package gate

import (
	"context"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/store"
)

// CodeDenied is the problem code of a call that the person turned down.
const CodeDenied = "denied"

// Decision says why a call was let through.
type Decision string

// The decisions.
const (
	ByPolicy Decision = "policy"
	ByGrant  Decision = "grant"
	ByFlag   Decision = "yes-flag"
	ByPerson Decision = "person"
)

// IsConsent reports whether the person agreed to this very call, not to a rule that it fits.
func (d Decision) IsConsent() bool { return d == ByPerson || d == ByFlag }

// Gate holds the waiting cards and the standing grants.
type Gate struct {
	// OpenStudios tells which grants have ended.
	OpenStudios func(context.Context) ([]place.Studio, error)

	settings    *settings.Service
	connections *connections.Registry
	bus         *events.Bus
	grants      store.Table[Grant]
	pausable    sync.Map

	mu      sync.Mutex
	waiting []*posted
	closed  chan struct{}
}

// New returns a gate with no cards.
func New(db *store.DB, values *settings.Service, registry *connections.Registry, bus *events.Bus) *Gate {
	return &Gate{
		settings: values, connections: registry, bus: bus,
		grants: store.NewTable[Grant](db, "grants"), closed: make(chan struct{}),
	}
}

// Check returns the refusal, if any, that the requests would meet without anyone being asked.
func (g *Gate) Check(caller catalog.Caller, requests ...Request) error {
	_, _, refusal := g.sift(caller, requests)
	return refusal
}

// Asks reports whether the requests need someone's approval.
func (g *Gate) Asks(caller catalog.Caller, requests ...Request) bool {
	unsettled, _, _ := g.sift(caller, requests)
	return len(unsettled) > 0
}

// Pass returns once all requests may run, or with the refusal. onCard hears of the card that it waits for.
func (g *Gate) Pass(ctx context.Context, from connections.Connection, requests []Request, onCard func(Card)) (Decision, error) {
	caller := from.Caller
	unsettled, decision, err := g.sift(caller, requests)
	if err != nil || len(unsettled) == 0 {
		return decision, err
	}
	switch {
	case g.connections.DesktopRuns():
	case unsettled[0].Effect == catalog.Loosen:
		return ByPolicy, nil
	case caller.Asking == catalog.AskYes:
		return ByFlag, nil
	case caller.Asking == "":
		return "", nobodyToAsk(caller, unsettled[0])
	}
	card := Card{Requests: requests, Choices: g.policyFor(caller).choices(unsettled), ForCaller: g.asksItself(caller)}
	// A pause refuses the waiting call, and a grant given on another card lets it through. Not so at the caller's
	// own prompt, which we cannot close: the person may yet say no there, or have cancelled the call.
	stillOpen := func() bool {
		var open []Request
		open, decision, err = g.sift(caller, requests)
		return len(open) > 0 || (card.ForCaller && err == nil)
	}
	answer, waitErr := g.await(ctx, from, card, onCard, stillOpen)
	switch {
	case waitErr != nil:
		return "", waitErr
	case answer == nil:
		return decision, err
	case answer.Choice == Deny:
		return "", denied(answer.Reason)
	}
	if err := g.Check(caller, requests...); err != nil {
		return "", err
	}
	return ByPerson, g.remember(answer.Choice, caller, unsettled)
}

// sift returns the requests that neither the table nor a grant settles.
func (g *Gate) sift(caller catalog.Caller, requests []Request) ([]Request, Decision, error) {
	rules, decision := g.policyFor(caller), ByPolicy
	var unsettled []Request
	for _, request := range requests {
		ask, refusal := rules.judge(request)
		switch {
		case refusal != nil:
			return nil, "", refusal
		case !ask:
		case rules.grantable(request) && g.granted(caller, *request.Place):
			decision = ByGrant
		default:
			unsettled = append(unsettled, request)
		}
	}
	return unsettled, decision, nil
}
