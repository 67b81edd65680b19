package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/wire"
)

const (
	requestKey  = "approval"
	answerField = "answer"
)

// asked is what comes back to us with the person's answer.
type asked struct {
	JobID    string            `json:"jobId"`
	CardID   string            `json:"cardId"`
	Choices  []gate.Choice     `json:"choices"`
	Question *catalog.Question `json:"question,omitempty"`
}

// elicit has the client put a card to the person. The SDK then runs the handler again, on old protocol versions too.
func elicit(pending *wire.Pending) (*mcp.CallToolResult, error) {
	card := pending.Card
	message, fields := "Studio Sidecar asks whether to allow this.\n\n"+card.Text(), map[string]*jsonschema.Schema{}
	if card.Question != nil {
		message, fields[answerField] = card.Text(), &jsonschema.Schema{Type: "string", Title: "Your answer"}
	}
	if slices.Contains(card.Choices, gate.AllowHere) {
		fields[string(gate.AllowHere)] = &jsonschema.Schema{Type: "boolean", Title: "Let it work here until Studio closes", Default: []byte("false")}
	}
	state, err := json.Marshal(asked{JobID: pending.JobID, CardID: card.ID, Choices: card.Choices, Question: card.Question})
	return &mcp.CallToolResult{
		RequestState: string(state),
		InputRequests: mcp.InputRequestMap{requestKey: &mcp.ElicitParams{
			Mode: "form", Message: message, RequestedSchema: &jsonschema.Schema{Type: "object", Properties: fields},
		}},
	}, err
}

// answerFrom returns the request that carries the person's answer, when this call brings one.
func answerFrom(params *mcp.CallToolParamsRaw) (wire.Request, bool) {
	var state asked
	if json.Unmarshal([]byte(params.RequestState), &state) != nil {
		return wire.Request{}, false
	}
	answer := gate.Answer{ID: state.CardID, Choice: gate.Deny}
	response, _ := params.InputResponses[requestKey].(*mcp.ElicitResult)
	switch {
	case response == nil || response.Action != "accept":
	case state.Question != nil:
		typed, _ := response.Content[answerField].(string)
		answer = gate.Card{ID: state.CardID, Question: state.Question}.Typed(typed)
	case response.Content[string(gate.AllowHere)] == true && slices.Contains(state.Choices, gate.AllowHere):
		answer.Choice = gate.AllowHere
	default:
		answer.Choice = gate.Allow
	}
	request := wire.Wait(state.JobID)
	request.Answer = &answer
	return request, true
}

// canElicit is false for a client that can only open links.
func canElicit(capabilities *mcp.ClientCapabilities) bool {
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}
