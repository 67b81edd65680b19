package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/product"
	"studio-sidecar/backend/skills"
	"studio-sidecar/e2e/harness"
)

func TestListsStaySmall(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	for list, target := range map[string]int{"default": 18_000, "budget": 3_000} {
		agent := w.Agent("--tools", list)
		result, err := agent.Session.ListTools(t.Context(), nil)
		harness.Check(t, err)
		encoded, err := json.Marshal(result)
		harness.Check(t, err)
		if t.Logf("%s: %d tools in %d bytes", list, len(result.Tools), len(encoded)); len(encoded) > target {
			t.Errorf("that is over %d", target)
		}
		equal(t, "the instructions fit", len(agent.Session.InitializeResult().Instructions) < 2000, true)
	}
	equal(t, "budget", fmt.Sprint(slices.Sorted(maps.Keys(listed(t, w.Agent("--tools", "budget"))))), "[roblox_call_tool roblox_search_tools roblox_wait]")
}

func TestTheInstructionsAndSkillsNameRealTools(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	agent, ours := w.Agent(), product.Catalog().Tools()
	toolName, shown := regexp.MustCompile(`roblox_[a-z_]+`), listed(t, agent)
	equal(t, "tools in the default list", len(shown), 25)
	for _, name := range toolName.FindAllString(agent.Session.InitializeResult().Instructions, -1) {
		equal(t, "the instructions' "+name+" is listed", shown[name] != nil, true)
	}
	var texts []string
	for _, skill := range skills.Load(w.State, "") {
		texts = append(texts, skill.Text)
	}
	for _, op := range ours {
		texts = append(texts, op.Description)
	}
	for _, name := range toolName.FindAllString(strings.Join(texts, " "), -1) {
		_, exists := ours.Find(name)
		equal(t, name+" exists", exists, true)
	}
}

// breaks returns the shapes in a schema that make some client drop the tool, or the whole list.
func breaks(at string, value any) (found []string) {
	schema, _ := value.(map[string]any)
	kind, single := schema["type"].(string)
	if !single {
		return []string{at + " has no single type"}
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "not", "$ref", "$defs", "additionalProperties"} {
		if _, used := schema[keyword]; used {
			found = append(found, at+" uses "+keyword)
		}
	}
	if kind == "array" {
		found = append(found, breaks(at+"[]", schema["items"])...)
	}
	properties, has := schema["properties"].(map[string]any)
	if kind == "object" && !has {
		found = append(found, at+" has no properties")
	}
	required, _ := schema["required"].([]any)
	for _, name := range required {
		if properties[fmt.Sprint(name)] == nil {
			found = append(found, fmt.Sprint(at, " requires the unknown ", name))
		}
	}
	for name, property := range properties {
		found = append(found, breaks(at+"."+name, property)...)
	}
	return found
}

func TestNoToolBreaksAClient(t *testing.T) {
	t.Parallel()
	w, _, _ := harness.Ready(t, harness.Kindest, placeID)
	agent := w.Agent("--tools", "full")
	all, ours := listed(t, agent), product.Catalog()
	// Antigravity and Windsurf take 100 tools from all servers, Cursor 80; and a later Studio has 41 of its own.
	if len(all) <= len(ours.Tools()) || len(ours.Tools()) > 55 {
		t.Errorf("%d tools are listed, and %d of them are ours", len(all), len(ours.Tools()))
	}
	for name, tool := range all {
		equal(t, "what breaks in "+name, strings.Join(breaks(name, tool.InputSchema), "; "), "")
		equal(t, name+" is a short, plain name", regexp.MustCompile(`^[a-z_]{1,40}$`).MatchString(name), true)
		equal(t, name+" has a description under 2 kB", len(tool.Description) > 0 && len(tool.Description) < 2000, true)
		equal(t, name+" has no output schema", tool.OutputSchema, nil)
	}
	seen := map[string]bool{}
	for _, op := range ours {
		equal(t, op.Name+" is defined twice", seen[op.Name], false)
		seen[op.Name] = true
		equal(t, op.Name+" has a title and an effect", op.Title != "" && op.Effect != "", true)
		equal(t, op.Name+" is listed", all[op.Name] != nil, op.IsTool())
		if !op.IsTool() {
			agent.Fails("unknown_tool", "roblox_call_tool", args{"name": op.Name})
			_, err := agent.Try(t.Context(), op.Name, args{})
			holds(t, fmt.Sprint(err), "unknown tool")
		}
	}
}

func TestTheFullListFollowsStudio(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			w := harness.New(t, harness.Kindest, "idle-tools=empty")
			w.Broker()
			var changes atomic.Int32
			agent := w.Connect(w.Sidecar("mcp", "--tools", "full", "--disable", "save_place,roblox_notes"), harness.AgentOptions{
				Name: "follower", Protocol: protocol,
				Client: &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changes.Add(1) }},
			})
			equal(t, "Studio's tools before any Studio", listed(t, agent)["execute_luau"], nil)
			studio := w.Studio(placeID)
			harness.Eventually(t, "the client is told", func() bool { return changes.Load() > 0 })
			all := listed(t, agent)
			holds(t, fmt.Sprint(all["execute_luau"].InputSchema), "placeId", "required:[code datamodel_type]")
			equal(t, "disabled tools are listed", all["save_place"] != nil || all["roblox_notes"] != nil, false)
			equal(t, "a disabled tool is found", strings.Contains(agent.Call("roblox_search_tools", args{"query": "save_place"}).Text, "save_place"), false)

			t.Log("the tools are remembered while Studio is closed")
			studio.Kill()
			restartHub(w)
			equal(t, "listed", listed(t, agent)["execute_luau"] != nil, true)
			agent.Fails("no_studio", "get_console_output", args{})
		})
	}
}
