package mcpserver

import (
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/wire"
)

const approvalKey = "approval"

// elicit has the client put a card to the person. The SDK then runs the handler again, on old protocol versions too.
func elicit(pending *wire.Pending) *mcp.CallToolResult {
	return &mcp.CallToolResult{
		RequestState: pending.JobID + " " + pending.Card.ID,
		InputRequests: mcp.InputRequestMap{approvalKey: &mcp.ElicitParams{
			Mode:            "form",
			Message:         "Studio Sidecar asks whether to allow this.\n\n" + pending.Card.Text(),
			RequestedSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}},
		}},
	}
}

// answerFrom returns the request that carries the person's answer, when this call brings one.
func answerFrom(params *mcp.CallToolParamsRaw) (wire.Request, bool) {
	jobID, cardID, resumed := strings.Cut(params.RequestState, " ")
	if !resumed {
		return wire.Request{}, false
	}
	request := wire.Wait(jobID)
	request.Answer = &gate.Answer{ID: cardID, Choice: gate.Deny}
	if response, ok := params.InputResponses[approvalKey].(*mcp.ElicitResult); ok && response.Action == "accept" {
		request.Answer.Choice = gate.Allow
	}
	return request, true
}
