package mcpserver

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/toollist"
	"studio-sidecar/backend/tools"
	"studio-sidecar/backend/wire"
)

// ToolList says which tools are listed. Every tool can be called under all of them.
type ToolList string

// The lists.
const (
	DefaultList ToolList = "default"
	BudgetList  ToolList = "budget"
	FullList    ToolList = "full"
)

func (list ToolList) shows(tool toollist.Tool) bool {
	switch list {
	case BudgetList:
		return slices.Contains([]string{tools.SearchTool, dispatch.CallTool, wire.WaitTool}, tool.Name)
	case FullList:
		return true
	default:
		return tool.Listed
	}
}

func (s *server) offerTools() {
	s.announceTools()
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, calling := request.(*mcp.CallToolRequest); calling && call.Params != nil {
				if op, found := s.operations().Find(call.Params.Name); !found || op.IsTool() {
					ctx = redirect(ctx, &call.Params.Name)
				}
			}
			result, err := next(ctx, method, request)
			if listing, lists := request.(*mcp.ListToolsRequest); lists && err == nil {
				result.(*mcp.ListToolsResult).Tools = s.listTools(ctx, listing) //nolint:forcetypeassert // It answers that request.
			}
			return result, err
		}
	})
}

// announceTools has the SDK send list_changed, which it does whenever a tool is added.
func (s *server) announceTools() {
	s.mcp.AddTool(&mcp.Tool{Name: standIn, InputSchema: map[string]string{"type": "object"}}, s.forward)
}

func (s *server) listTools(ctx context.Context, request *mcp.ListToolsRequest) []*mcp.Tool {
	listed := []*mcp.Tool{}
	add := func(name, description string, effect catalog.Effect, schema any) {
		tool := &mcp.Tool{Name: name, Description: description, InputSchema: schema}
		if effect == catalog.Read {
			tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
		}
		listed = append(listed, tool)
	}
	for _, tool := range s.own {
		if s.list.shows(tool) {
			add(tool.Name, tool.Description, tool.Effect, tool.InputSchema)
		}
	}
	if s.list == FullList {
		hub := s.hub(request.ClientInfo(), request.ClientCapabilities())
		_, _ = hub.Connect(ctx)
		s.followTools(ctx, hub)
		// Without a hub our own tools are still worth listing, and their calls say what is wrong.
		all, _ := hubclient.Call[tools.Listing](ctx, hub, tools.ListOperation, catalog.None{}, hubclient.Hooks{})
		for _, tool := range all.Tools {
			if tool.FromStudio {
				add(tool.Name, tool.Description, tool.Effect, tool.InputSchema)
			}
		}
	}
	return slices.DeleteFunc(listed, func(tool *mcp.Tool) bool { return slices.Contains(s.options.Caller.Disabled, tool.Name) })
}

// followTools passes changes of Studio's tools on to the client for as long as this hub runs.
// It reports whether it has only now begun to.
func (s *server) followTools(ctx context.Context, hub *hubclient.Client) bool {
	if s.list != FullList || s.following.Load() {
		return false
	}
	if _, running := hubclient.Running(s.options.Dir); !running || s.following.Swap(true) {
		return false
	}
	changes, err := hub.Follow(context.WithoutCancel(ctx), tools.Topic)
	if err != nil {
		s.following.Store(false)
		return false
	}
	go func() {
		defer s.following.Store(false)
		for range changes {
			s.announceTools()
		}
	}()
	return true
}
