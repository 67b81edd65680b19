// Package gate decides whether a call may run, asking the person where the permission table says to.
package gate

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/store"
)

// Topic announces that a card appeared or went. A new card is the event's data.
const Topic = "approvals"

// CodeDenied is the problem code of a call that the person turned down.
const CodeDenied = "denied"

const cardLifetime = 10 * time.Minute

// Decision says why a call was let through.
type Decision string

// The decisions.
const (
	ByPolicy Decision = "policy"
	ByGrant  Decision = "grant"
	ByFlag   Decision = "yes-flag"
	ByPerson Decision = "person"
)

// Gate holds the waiting cards and the standing grants.
type Gate struct {
	settings    *settings.Service
	connections *connections.Registry
	bus         *events.Bus
	grants      store.Table[Grant]

	mu      sync.Mutex
	waiting []*question
	closed  chan struct{}
}

type question struct {
	card       Card
	connection string
	answer     chan Answer
}

// New returns a gate with no cards.
func New(db *store.DB, values *settings.Service, registry *connections.Registry, bus *events.Bus) *Gate {
	return &Gate{
		settings: values, connections: registry, bus: bus,
		grants: store.NewTable[Grant](db, "grants"), closed: make(chan struct{}),
	}
}

// Check returns the refusal, if any, that a request would meet without anyone being asked.
func (g *Gate) Check(caller catalog.Caller, request Request) error {
	_, refusal := judge(g.settings.Current(), caller, request)
	return refusal
}

// Pass returns once all requests may run, or with the refusal. onCard hears of the card that it waits for.
func (g *Gate) Pass(ctx context.Context, from connections.Connection, requests []Request, onCard func(Card)) (Decision, error) {
	unsettled, decision, err := g.sift(from.Caller, requests)
	if err != nil || len(unsettled) == 0 {
		return decision, err
	}
	desktop, asking := g.connections.DesktopRuns(), from.Caller.Asking
	switch {
	case desktop:
	case unsettled[0].Effect == catalog.Loosen:
		return ByPolicy, nil
	case asking == catalog.AskYes:
		return ByFlag, nil
	case asking == "":
		return "", nobodyToAsk(from.Caller, unsettled[0])
	}
	card := Card{
		ID: rand.Text(), Client: from.Caller.Client, Requests: requests, Choices: choicesFor(unsettled),
		ExpiresAt: time.Now().Add(cardLifetime), ForCaller: !desktop || asking == catalog.AskPrompt,
	}
	answer, err := g.ask(ctx, from, card, onCard)
	if err != nil {
		return "", err
	}
	if answer.Choice == Deny {
		return "", denied(answer.Reason)
	}
	return ByPerson, g.remember(answer.Choice, from.Caller, unsettled)
}

// sift returns the requests that neither the table nor a grant settles.
func (g *Gate) sift(caller catalog.Caller, requests []Request) ([]Request, Decision, error) {
	values, decision := tightened(g.settings.Current(), caller.Binding), ByPolicy
	var unsettled []Request
	for _, request := range requests {
		ask, refusal := judge(values, caller, request)
		switch {
		case refusal != nil:
			return nil, "", refusal
		case !ask:
		case values.Tools[request.Tool] != settings.Ask && g.granted(caller, request):
			decision = ByGrant
		default:
			unsettled = append(unsettled, request)
		}
	}
	return unsettled, decision, nil
}

func (g *Gate) ask(ctx context.Context, from connections.Connection, card Card, onCard func(Card)) (Answer, error) {
	ctx, cancel := context.WithDeadline(ctx, card.ExpiresAt)
	defer cancel()
	changes := g.bus.Follow(ctx, settings.Topic, grantsTopic)
	asked := &question{card: card, connection: from.Caller.Connection, answer: make(chan Answer, 1)}
	g.post(asked)
	defer g.take(func(q *question) bool { return q == asked })
	onCard(card)
	for {
		// A pause refuses the waiting call, and a grant given on another card lets it through.
		if unsettled, _, err := g.sift(from.Caller, card.Requests); err != nil || len(unsettled) == 0 {
			return Answer{Choice: Allow}, err
		}
		select {
		case answer := <-asked.answer:
			return answer, nil
		case <-from.Gone:
			return Answer{}, problem.Refuse("withdrawn", "The client left before the person answered, so nothing ran.")
		case <-g.closed:
			return Answer{}, problem.Refuse("expired", "Studio Sidecar stopped before the person answered, so nothing ran.").
				WithFix("Make the call again.")
		case <-ctx.Done():
			return Answer{}, unanswered(ctx)
		case _, open := <-changes:
			if !open {
				changes = nil
			}
		}
	}
}

func (g *Gate) post(asked *question) {
	g.mu.Lock()
	g.waiting = append(g.waiting, asked)
	g.mu.Unlock()
	if !asked.card.ForCaller {
		g.bus.Publish(Topic, asked.card)
	}
}

// take removes and returns the first matching question, so that each is answered once.
func (g *Gate) take(matches func(*question) bool) *question {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.IndexFunc(g.waiting, matches)
	if i < 0 {
		return nil
	}
	taken := g.waiting[i]
	g.waiting = slices.Delete(g.waiting, i, i+1)
	g.bus.Publish(Topic, nil)
	return taken
}

// Answer decides a card. The window and tray answer theirs; anyone else only one that was put to its own prompt.
func (g *Gate) Answer(caller catalog.Caller, answer Answer) error {
	asked := g.take(func(q *question) bool {
		mayAnswer := caller.IsPerson() || (q.card.ForCaller && q.connection == caller.Connection)
		return q.card.ID == answer.ID && mayAnswer && slices.Contains(q.card.Choices, answer.Choice)
	})
	if asked == nil {
		return problem.Refuse("no_such_card", "That request is no longer waiting, or does not offer that choice.")
	}
	asked.answer <- answer
	return nil
}

// Close refuses every waiting call and any that comes to wait later.
func (g *Gate) Close() { close(g.closed) }
