package catalog

import (
	"context"
	"encoding/json"

	"studio-sidecar/backend/problem"
)

// Host is what a handler can ask of whoever runs its call.
type Host interface {
	// Prepare checks and previews a tool call, and runs nothing. A call that names no place gets this call's.
	// Put the step in Plan.Steps to have it approved on this call's card.
	Prepare(ctx context.Context, call ToolCall) (Step, error)
	// Ask puts a question to the person and waits for the answer.
	Ask(ctx context.Context, question Question) (string, error)
}

// ToolCall names a tool and its arguments.
type ToolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Step is a tool call that is made as part of another.
type Step interface {
	// Effect is the effect that these arguments have.
	Effect() Effect
	// Run makes the call, which is judged and recorded as if alone. It is previewed again first,
	// and the person is asked again only if it is no longer what they approved.
	Run(ctx context.Context) Result
}

// Result is what became of a step. It holds either Value or Problem.
type Result struct {
	Outcome problem.Outcome  `json:"outcome"`
	Value   json.RawMessage  `json:"result,omitempty"`
	Problem *problem.Problem `json:"problem,omitempty"`
	Images  []Image          `json:"-"`
}

// Question is something that an agent wants to know from the person.
type Question struct {
	Text        string   `json:"question"`
	Suggestions []string `json:"suggestions,omitempty" jsonschema:"Up to six short answers that take one click. The person can also write their own."`
}
