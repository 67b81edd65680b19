package tray

import (
	"context"
	"slices"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
)

// These keep the menu on the screen. The window shows everything.
const (
	mostCards = 5
	mostLines = 10
)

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
				go s.announce(ctx, card)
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
func (s *session) announce(ctx context.Context, card gate.Card) {
	if card.Question != nil {
		_ = s.notify(ctx, card.Client+" has a question", card.Summary())
	} else {
		_ = s.notify(ctx, card.Client+" needs your approval", card.Summary()+". Answer in the tray or the window.")
	}
}

func (s *session) cardItem(card gate.Card) item {
	menu := item{title: card.Client + " asks: " + card.Summary(), key: card.ID}
	if card.Question != nil {
		menu.items = s.questionItems(card)
		return menu
	}
	menu.items = append(cardLines(card), item{title: "Show what would happen…", click: s.openWindow("")})
	words := map[gate.Choice]struct{ title, result string }{
		gate.Deny:        {"Deny", "Denied"},
		gate.Allow:       {"Allow", "Allowed"},
		gate.AllowHere:   {"Let it work here until Studio closes", "Allowed until Studio closes"},
		gate.AllowAlways: {"Always allow this tool", "Always allowed"},
	}
	for _, choice := range card.Choices {
		answer := gate.Answer{ID: card.ID, Choice: choice}
		menu.items = append(menu.items, s.answerItem(words[choice].title, answer, words[choice].result+": "+card.Summary()+"."))
	}
	return menu
}

// cardLines names every step, place and warning once, so that a mild first step cannot hide what follows it.
func cardLines(card gate.Card) (lines []item) {
	add := func(title string) {
		if title != "" && !slices.ContainsFunc(lines, func(line item) bool { return line.title == title }) {
			lines = append(lines, item{title: title})
		}
	}
	for _, request := range card.Requests {
		if len(card.Requests) > 1 {
			add(request.Preview.Summary)
		}
		if request.Place != nil {
			add("In " + request.Place.Label())
		}
		add(request.Preview.Warning)
	}
	if len(lines) > mostLines {
		return append(lines[:mostLines], item{title: "and " + count(len(lines)-mostLines, "more line")})
	}
	return lines
}

func (s *session) questionItems(card gate.Card) (items []item) {
	for _, suggestion := range card.Question.Suggestions {
		items = append(items, s.answerItem(suggestion, gate.Answer{ID: card.ID, Choice: gate.Allow, Text: suggestion}, "Answered: "+suggestion))
	}
	return append(items,
		item{title: "Write an answer…", click: s.openWindow("")},
		s.answerItem("Dismiss", gate.Answer{ID: card.ID, Choice: gate.Deny}, "The question was dismissed."),
	)
}

func (s *session) answerItem(title string, answer gate.Answer, result string) item {
	return item{title: title, click: func(ctx context.Context) (string, error) {
		_, err := call[catalog.None](ctx, s, "approvals_answer", answer)
		return result, err
	}}
}
