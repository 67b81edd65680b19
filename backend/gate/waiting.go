package gate

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

// Topic announces that a card appeared or went. A new card's Notice is the event's data.
const Topic = "approvals"

const cardLifetime = 10 * time.Minute

// Notice is a card without its code and sources.
type Notice struct {
	ID      string `json:"id"`
	Client  string `json:"client"`
	Summary string `json:"summary"`
}

// posted is a card that waits.
type posted struct {
	card       Card
	connection string
	answer     chan Answer
}

// await shows a card until it is answered. It returns no answer and no error once stillOpen says that it need not be.
func (g *Gate) await(ctx context.Context, from connections.Connection, card Card, onCard func(Card), stillOpen func() bool) (*Answer, error) {
	card.ID, card.Client, card.ExpiresAt = rand.Text(), from.Caller.Client, time.Now().Add(cardLifetime)
	ctx, cancel := context.WithDeadline(ctx, card.ExpiresAt)
	defer cancel()
	changes := g.bus.Follow(ctx, settings.Topic, GrantsTopic)
	asked := &posted{card: card, connection: from.Caller.Connection, answer: make(chan Answer, 1)}
	withdraw := func() bool { return g.take(func(p *posted) bool { return p == asked }) != nil }
	g.post(asked)
	defer withdraw()
	onCard(card)
	// A card that cannot be withdrawn has just been answered, and that answer counts.
	for stillOpen() || !withdraw() {
		select {
		case answer := <-asked.answer:
			return &answer, nil
		case <-g.closed:
			return nil, problem.Refuse("expired", "Studio Sidecar stopped before the person answered, so nothing ran.").WithFix("Make the call again.")
		case <-ctx.Done():
			return nil, unanswered(ctx)
		case _, open := <-changes:
			if !open {
				changes = nil
			}
		}
	}
	return nil, nil
}

// asksItself reports whether a card goes to the caller's own prompt, and not to the tray.
func (g *Gate) asksItself(caller catalog.Caller) bool {
	return caller.Asking == catalog.AskPrompt || (caller.Asking == catalog.AskElicit && !g.connections.DesktopRuns())
}

func (g *Gate) post(asked *posted) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.waiting = append(g.waiting, asked)
	if card := asked.card; !card.ForCaller {
		g.bus.Publish(Topic, Notice{ID: card.ID, Client: card.Client, Summary: card.Summary()})
	}
}

// take removes and returns the first matching card, so that each is answered once.
func (g *Gate) take(matches func(*posted) bool) *posted {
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
	asked := g.take(func(p *posted) bool {
		mayAnswer := caller.IsPerson() || (p.card.ForCaller && p.connection == caller.Connection)
		return p.card.ID == answer.ID && mayAnswer && slices.Contains(p.card.Choices, answer.Choice)
	})
	if asked == nil {
		return problem.Refuse("no_such_card", "That request is no longer waiting, or does not offer that choice.")
	}
	asked.answer <- answer
	return nil
}

// Close refuses every waiting call and any that comes to wait later.
func (g *Gate) Close() { close(g.closed) }
