package mcpserver

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/product"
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

func (list ToolList) shows(op catalog.Operation) bool {
	switch list {
	case BudgetList:
		return slices.Contains([]string{"roblox_search_tools", dispatch.CallTool, wire.WaitTool}, op.Name)
	case FullList:
		return true
	default:
		return op.Reach == catalog.Listed
	}
}

func (s *server) addTools(list ToolList) error {
	if !slices.Contains([]ToolList{DefaultList, BudgetList, FullList}, list) {
		return problem.Refuse("bad_arguments", "--tools %q is not known.", list).WithFix("Use default, budget or full.")
	}
	hidden := map[string]bool{}
	for _, op := range product.Catalog().Tools() {
		tool := &mcp.Tool{Name: op.Name, Description: op.Description, InputSchema: map[string]string{"type": "object"}}
		if hidden[op.Name] = !list.shows(op) || slices.Contains(s.options.Caller.Disabled, op.Name); !hidden[op.Name] {
			tool.InputSchema = op.Schema()
		}
		if op.Effect == catalog.Read {
			tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
		}
		s.mcp.AddTool(tool, s.forward)
	}
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if listed, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				listed.Tools = slices.DeleteFunc(listed.Tools, func(tool *mcp.Tool) bool { return hidden[tool.Name] })
			}
			return result, err
		}
	})
	return nil
}
