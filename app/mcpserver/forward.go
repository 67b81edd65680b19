package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

func (s *server) forward(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request, answered := answerFrom(call.Params)
	if !answered {
		request = wire.Request{Name: wantedName(ctx), Arguments: call.Params.Arguments}
	}
	if question := s.learnRoots(ctx, call); question != nil {
		return question, nil
	}
	request.Roots = s.roots.known()
	hub := s.hub(call.ClientInfo(), call.ClientCapabilities())
	reply := hub.Send(ctx, request, progressOf(ctx, call))
	if s.followTools(ctx, hub) {
		// This hub is not the one that gave the list.
		s.announceTools()
	}
	switch {
	case reply.Pending != nil && reply.Pending.Card != nil:
		return elicit(reply.Pending)
	case reply.Pending != nil:
		return encoded(map[string]string{
			"status": "pending", "jobId": reply.Pending.JobID, "waitingFor": reply.Pending.WaitingFor,
			"next": "Call roblox_wait with this jobId.",
		}, false)
	case reply.Problem != nil:
		// Agents retry errors, and a denial is an answer.
		return encoded(reply.Problem, reply.Problem.Code != gate.CodeDenied)
	case reply.Texts != nil:
		return &mcp.CallToolResult{Content: contentOf(reply.Texts, reply.Images), IsError: reply.Outcome != problem.Applied}, nil
	default:
		return result(reply.Result, reply.Images), nil
	}
}

func encoded(value any, isError bool) (*mcp.CallToolResult, error) {
	body, err := wire.Encode(value)
	out := result(body, nil)
	out.IsError = isError
	return out, err
}

// result is complete both as text and as structured content, because each client reads only one of them.
func result(body json.RawMessage, images []catalog.Image) *mcp.CallToolResult {
	out := &mcp.CallToolResult{Content: contentOf([]string{string(body)}, images)}
	// Clients that prefer structured content would drop the pictures.
	if len(images) == 0 {
		out.StructuredContent = body
	}
	return out
}

func contentOf(texts []string, images []catalog.Image) (content []mcp.Content) {
	for _, text := range texts {
		content = append(content, &mcp.TextContent{Text: text})
	}
	for _, image := range images {
		content = append(content, &mcp.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	return content
}

func progressOf(ctx context.Context, call *mcp.CallToolRequest) func(catalog.Progress) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	// The protocol wants a number that only rises, which the phases of a call do not give.
	var count float64
	return func(progress catalog.Progress) {
		count++
		_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: progress.Text})
	}
}
