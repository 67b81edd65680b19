package studio

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/problem"
)

// The codes of StudioMCP's failures.
const (
	CodeUnreachable = "studio_unreachable"
	CodeGone        = "studio_gone"
	CodeOutdated    = "stub_outdated"
	CodeStubFailed  = "stub_failed"
	CodeTooOld      = "stub_too_old"
	CodePlaying     = "playing"
	CodeNotPlaying  = "not_playing"
	CodeSyntax      = "syntax_error"
	CodeFrozen      = "studio_frozen"
	// CodeToolError is a failure that we have no name for. Its cause holds Studio's words.
	CodeToolError = "studio_error"
)

// failure is one of StudioMCP's error texts, known by a fragment.
type failure struct {
	fragment string
	code     string
	// neverRan is true only where the text proves it: a Studio that closes mid-call also "is not connected".
	neverRan   bool
	cause, fix string
}

// AttachFix is the way to Studio's MCP setting.
const AttachFix = "Open the place in Studio, and turn on Assistant > ... > Manage MCP Servers > Enable Studio as MCP server."

const startupFix = "Wait until it has started, or restart the playtest."

var failures = []failure{
	{"Unable to reach Roblox Studio", CodeUnreachable, false, "StudioMCP cannot reach Studio.", AttachFix},
	{"No Roblox Studio instances are connected", CodeUnreachable, false, "No Studio is attached to StudioMCP.", AttachFix},
	{"`studio_id` is not connected", CodeGone, false, "That Studio has closed, or opened another place.", "List the Studios and name the place again."},
	{"proxy is out of date", CodeOutdated, true, "StudioMCP is older than Studio.", "Close every Studio window that was open before the update, and restart AI clients that run StudioMCP themselves. If you set the stub command, point it at the new version."},
	{"Edit datamodel is not available", CodePlaying, true, "A playtest is running in this Studio, so the place cannot be read or edited.", "Use the Server or Client DataModel, or have the playtest stopped."},
	{"datamodel is not available", CodeNotPlaying, true, "That DataModel exists only during a playtest.", "Start a playtest, or use Edit."},
	{"Target is not reachable (ExecuteLuau.loadCode", CodeUnreachable, true, "That DataModel does not answer.", startupFix},
	{"Target is not reachable", CodeUnreachable, false, "That DataModel does not answer.", startupFix},
	{"Failed to parse command code", CodeSyntax, true, "The code has a syntax error, and Studio does not say where.", "Check the code."},
	{"Request timeout", CodeFrozen, false, "Studio did not answer in time.", frozenFix},
}

const frozenFix = "It may be frozen, or the code may still be running. Ask the person to look at Studio."

func explain(text string) *problem.Problem {
	// What code raised, or an edit quotes, can hold any words, and shows that the call ran.
	isOwnWords := strings.Contains(text, "AssistantCommand:") || strings.Contains(text, "old_string '")
	for _, known := range failures {
		if !isOwnWords && strings.Contains(text, known.fragment) {
			outcome := problem.Indeterminate
			if known.neverRan {
				outcome = problem.Refused
			}
			return problem.New(known.code, "%s", known.cause).WithFix("%s", known.fix).WithOutcome(outcome)
		}
	}
	return problem.New(CodeToolError, "Studio answered: %.2000s", text).WithOutcome(problem.Indeterminate)
}

// Send calls one of Studio's own tools, once. A failure's outcome is Refused only when the call cannot have run.
// A result that Studio marked as an error is returned along with its explanation.
func (l *Link) Send(ctx context.Context, tool string, arguments any) (*mcp.CallToolResult, error) {
	current, err := l.connected(ctx)
	if err != nil {
		return nil, err
	}
	return l.send(ctx, current, tool, arguments)
}

func (l *Link) send(ctx context.Context, current *stub, tool string, arguments any) (*mcp.CallToolResult, error) {
	if ctx.Err() != nil {
		return nil, problem.Refuse("cancelled", "The call was cancelled before it was sent.")
	}
	result, err := current.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	answered, isAnswer := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil && !result.IsError:
		return result, nil
	case err == nil:
		err = explain(TextOf(result))
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = explain("Request timeout")
	case ctx.Err() != nil:
		err = problem.New("cancelled", "The call was cancelled after it had been sent.").WithOutcome(problem.Indeterminate)
	case isAnswer && !errors.Is(err, mcp.ErrConnectionClosed):
		err = explain(answered.Message)
	default:
		current.stop()
		err = problem.New(CodeUnreachable, "StudioMCP stopped during the call.").WithOutcome(problem.Indeterminate)
	}
	if problem.Has(err, CodeOutdated) {
		l.replaceOutdated(current)
	}
	return result, err
}

// Tools lists Studio's own tools. With no Studio attached, the list may be stale, empty or slow to come.
func (l *Link) Tools(ctx context.Context) ([]*mcp.Tool, error) {
	current, err := l.connected(ctx)
	if err != nil {
		return nil, err
	}
	var tools []*mcp.Tool
	for tool, err := range current.session.Tools(ctx, nil) {
		if err != nil {
			return nil, problem.New(CodeUnreachable, "StudioMCP did not list its tools: %v.", err).WithFix(AttachFix)
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// TextOf joins a result's text.
func TextOf(result *mcp.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// ImageOf returns a result's first picture, or nil.
func ImageOf(result *mcp.CallToolResult) []byte {
	for _, content := range result.Content {
		if picture, ok := content.(*mcp.ImageContent); ok {
			return picture.Data
		}
	}
	return nil
}
