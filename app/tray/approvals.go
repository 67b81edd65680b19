package tray

import (
	"context"
	"fmt"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/platform/notify"
)

// mostCards keeps the menu on the screen. The window shows them all.
const mostCards = 5

func (s *session) approvalsSection() section {
	var announced map[string]bool
	return section{topics: []string{gate.Topic}, build: func(ctx context.Context) (part, error) {
		waiting, err := call[gate.Cards](ctx, s, "approvals_list", catalog.None{})
		if err != nil || len(waiting.Cards) == 0 {
			return part{}, err
		}
		approvals := part{state: icon.NeedsYou, status: count(len(waiting.Cards), "request") + " waiting for you"}
		known := map[string]bool{}
		for i, card := range waiting.Cards {
			known[card.ID] = true
			if !announced[card.ID] {
				go announce(ctx, card)
			}
			if i < mostCards {
				approvals.items = append(approvals.items, s.cardItem(card))
			}
		}
		announced = known
		return approvals, nil
	}}
}

// announce may fail unseen, because the icon says the same.
func announce(ctx context.Context, card gate.Card) {
	_ = notify.Send(ctx, card.Client+" needs your approval", summary(card)+". Answer in the tray or the window.")
}

func (s *session) cardItem(card gate.Card) item {
	menu := item{title: card.Client + " asks: " + summary(card), key: card.ID}
	for _, request := range card.Requests[:1] {
		if request.Place != nil {
			menu.items = append(menu.items, item{title: "In " + request.Place.Label()})
		}
		if request.Preview.Warning != "" {
			menu.items = append(menu.items, item{title: request.Preview.Warning})
		}
	}
	menu.items = append(menu.items, item{title: "Show what would happen…", click: s.openWindow("")})

	words := map[gate.Choice]struct{ title, result string }{
		gate.Deny:        {"Deny", "Denied"},
		gate.Allow:       {"Allow", "Allowed"},
		gate.AllowHere:   {"Let it work here until Studio closes", "Allowed until Studio closes"},
		gate.AllowAlways: {"Always allow this tool", "Always allowed"},
	}
	for _, choice := range card.Choices {
		menu.items = append(menu.items, item{title: words[choice].title, click: func(ctx context.Context) (string, error) {
			_, err := call[catalog.None](ctx, s, "approvals_answer", gate.Answer{ID: card.ID, Choice: choice})
			return words[choice].result + ": " + summary(card) + ".", err
		}})
	}
	return menu
}

func summary(card gate.Card) string {
	first := card.Requests[0].Preview.Summary
	if len(card.Requests) == 1 {
		return first
	}
	return fmt.Sprintf("%s, and %s", first, count(len(card.Requests)-1, "more step"))
}
