package gate

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/problem"
)

const (
	longestQuestion = 2000
	mostSuggestions = 6
	askInChat       = "Ask in your own reply instead."
)

// Reply is what the person said to a question.
type Reply struct {
	Answered bool   `json:"answered"`
	Answer   string `json:"answer,omitempty"`
	Note     string `json:"note,omitempty"`
}

func askOperation() catalog.Operation {
	return catalog.Define(catalog.About{
		Name: "roblox_ask_person", Title: "Ask the person a question", Reach: catalog.Searchable, Effect: catalog.Read,
		Description: "Ask the person a question, with suggested answers, and wait up to ten minutes. It reaches them while they work in Studio.",
		Keywords:    "user human developer clarify choose choice decide prefer opinion confirm",
	}, func(ctx context.Context, call *catalog.Call, in catalog.Question) (Reply, error) {
		answer, err := call.Host.Ask(ctx, in)
		if answer == "" {
			return Reply{Note: "The person chose not to answer. Do not ask this again."}, err
		}
		return Reply{Answered: true, Answer: answer}, err
	})
}

// Ask puts a question to the person. The answer is empty when they dismiss it.
func (g *Gate) Ask(ctx context.Context, from connections.Connection, question catalog.Question, onCard func(Card)) (string, error) {
	question.Suggestions = slices.DeleteFunc(question.Suggestions, func(text string) bool { return strings.TrimSpace(text) == "" })
	size, asking := len(question.Text+strings.Join(question.Suggestions, "")), from.Caller.Asking
	unpaused := func() bool { return !g.settings.Current().Paused }
	switch {
	case strings.TrimSpace(question.Text) == "" || size > longestQuestion || len(question.Suggestions) > mostSuggestions:
		return "", problem.Refuse("bad_arguments", "A question takes some text and up to %d suggestions, in %d bytes altogether.", mostSuggestions, longestQuestion)
	case !unpaused():
		return "", errPaused()
	case !g.connections.DesktopRuns() && asking != catalog.AskElicit && asking != catalog.AskPrompt:
		return "", problem.Refuse("nobody_to_ask", "The Studio Sidecar app is not open, so the question cannot be shown.").WithFix(askInChat)
	}
	answer, err := g.await(ctx, from, Card{Question: &question, Choices: []Choice{Deny, Allow}, ForCaller: g.asksItself(from.Caller)}, onCard, unpaused)
	switch {
	case problem.Has(err, "expired"):
		return "", problem.Refuse("expired", "The person did not answer in time.").WithFix(askInChat)
	case err != nil:
		return "", err
	case answer == nil:
		return "", errPaused()
	case answer.Choice == Deny:
		return "", nil
	}
	return strings.TrimSpace(answer.Text), nil
}
