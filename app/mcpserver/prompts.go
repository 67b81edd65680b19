package mcpserver

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/project"
	"studio-sidecar/backend/skills"
)

// offerSkills serves them as prompts. Their files are read for each request, so an edit shows at once.
func (s *server) offerSkills() {
	s.mcp.AddPrompt(&mcp.Prompt{Name: standIn}, s.getSkill)
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if get, getting := request.(*mcp.GetPromptRequest); getting && get.Params != nil {
				ctx = redirect(ctx, &get.Params.Name)
			}
			result, err := next(ctx, method, request)
			if listed, lists := result.(*mcp.ListPromptsResult); lists && err == nil {
				listed.Prompts = nil
				for _, skill := range s.skills() {
					listed.Prompts = append(listed.Prompts, &mcp.Prompt{Name: skill.Name, Description: skill.Description})
				}
			}
			return result, err
		}
	})
}

func (s *server) getSkill(ctx context.Context, _ *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	skill, err := skills.Find(s.skills(), wantedName(ctx))
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &mcp.GetPromptResult{
		Description: skill.Description,
		Messages:    []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: skill.Text}}},
	}, nil
}

func (s *server) skills() []skills.Skill {
	caller := s.options.Caller
	for _, start := range slices.Concat([]string{caller.Project}, s.roots.known(), []string{caller.Dir}) {
		if dir, found := project.Find(start); found {
			return skills.Load(s.options.Dir, dir)
		}
	}
	return skills.Load(s.options.Dir, "")
}
