package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
)

var (
	profiles  = []string{"observe", "develop", "autonomous"}
	overrides = []string{"default", "allow", "ask", "deny"}
)

// The permission table: for each profile, what happens under each of the overrides.
var table = []struct {
	tool      string
	arguments args
	verdicts  [3]string
}{
	{"get_console_output", args{}, [3]string{"run run ask refuse", "run run ask refuse", "run run ask refuse"}},
	{
		"multi_edit",
		args{"file_path": "Workspace.Made", "className": "ModuleScript", "datamodel_type": "Edit", "edits": []args{{"old_string": "", "new_string": "--\n"}}},
		[3]string{"refuse refuse refuse refuse", "ask run ask refuse", "run run ask refuse"},
	},
	{"roblox_luau_safe", args{"code": counting}, [3]string{"refuse refuse refuse refuse", "ask ask ask refuse", "run run ask refuse"}},
	{"execute_luau", args{"code": counting, "datamodel_type": "Edit"}, [3]string{"refuse refuse refuse refuse", "ask ask ask refuse", "run run ask refuse"}},
	{"save_place", args{}, [3]string{"refuse refuse refuse refuse", "ask run ask refuse", "ask run ask refuse"}},
	{"polish_place", args{}, [3]string{"refuse refuse refuse refuse", "ask run ask refuse", "ask run ask refuse"}},
	{"subagent", args{"task": "look"}, [3]string{"refuse refuse refuse refuse", "refuse run ask refuse", "refuse run ask refuse"}},
}

// route starts a call one way, and returns a wait for all that it answered.
type route func(tool string, arguments args) func() string

func routes(t *testing.T, w *harness.World, agent *harness.Agent) map[string]route {
	full, budget := w.Agent("--tools", "full"), w.Agent("--tools", "budget")
	via := func(agent *harness.Agent, name string, arguments args) func() string {
		reply := begin(t, agent, name, arguments)
		return func() string { return reply().Text }
	}
	return map[string]route{
		"direct": func(tool string, arguments args) func() string { return via(agent, tool, arguments) },
		"full":   func(tool string, arguments args) func() string { return via(full, tool, arguments) },
		"call_tool": func(tool string, arguments args) func() string {
			return via(budget, "roblox_call_tool", args{"name": tool, "arguments": arguments})
		},
		"batch": func(tool string, arguments args) func() string {
			return via(agent, "roblox_batch", args{"calls": []args{{"name": tool, "arguments": arguments}}})
		},
		"nested": func(tool string, arguments args) func() string {
			wrapped := args{"name": "roblox_call_tool", "arguments": args{"name": tool, "arguments": arguments}}
			return via(budget, "roblox_call_tool", args{"name": "roblox_batch", "arguments": args{"calls": []args{wrapped}}})
		},
		"scenario": func(tool string, arguments args) func() string {
			steps := []args{{"kind": "tool", "tool": tool, "arguments": arguments}}
			return via(agent, "roblox_playtest", args{"placeId": placeID, "scenario": args{"steps": steps}})
		},
		"cli": func(tool string, arguments args) func() string {
			encoded, _ := json.Marshal(arguments)
			process := w.Start(w.Sidecar("call", tool, string(encoded), "--yes"))
			return func() string {
				<-process.Exited
				return process.Stdout.String()
			}
		},
	}
}

// arrivals counts what has reached Studio. Our own checks are Luau calls too, so code counts its own runs.
func arrivals(studio *harness.Studio, tool string) int {
	if strings.Contains(tool, "luau") {
		number, _ := strconv.Atoi(runs(studio))
		return number
	}
	return studio.Stats().CallsByTool[tool]
}

type cell struct {
	t      *testing.T
	name   string
	studio *harness.Studio
	person *hubclient.Client
	tool   string
	start  func() func() string
}

// try makes the call, answers its card if a choice is given, and requires that it arrives so many times.
func (c cell) try(choice gate.Choice, wantArrivals int) {
	c.t.Helper()
	arrived, changes := arrivals(c.studio, c.tool), c.studio.Stats().Mutations
	wait := c.start()
	if choice != "" {
		card := nextCard(c.t, c.person)
		equal(c.t, c.name+": arrivals while the card waits", arrivals(c.studio, c.tool), arrived)
		answer(c.t, c.person, card, choice)
	}
	reply := wait()
	equal(c.t, c.name+": arrivals", arrivals(c.studio, c.tool)-arrived, wantArrivals)
	equal(c.t, c.name+": says refused in "+reply, strings.Contains(reply, `"refused"`), wantArrivals == 0)
	if wantArrivals == 0 {
		equal(c.t, c.name+": changes", c.studio.Stats().Mutations, changes)
	}
}

func TestEveryEffectProfileOverrideAndRoute(t *testing.T) {
	t.Parallel()
	for column, profile := range profiles {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			w, studio, agent := harness.Ready(t, harness.Kindest, placeID, "--set", "tool-set=extra")
			person, ways := w.Person(), routes(t, w, agent)
			set(t, person, "profile", profile)
			set(t, person, "tools.roblox_playtest", "allow")
			for _, row := range table {
				arguments := args{"placeId": placeID}
				maps.Copy(arguments, row.arguments)
				for i, verdict := range strings.Fields(row.verdicts[column]) {
					set(t, person, "tools."+row.tool, overrides[i])
					for way, send := range ways {
						c := cell{t, fmt.Sprint(row.tool, " ", overrides[i], " ", way), studio, person, row.tool, func() func() string { return send(row.tool, arguments) }}
						switch {
						// A scenario is a write itself, whatever its steps are.
						case verdict == "refuse", way == "scenario" && profile == "observe":
							c.try("", 0)
						case verdict == "run":
							c.try("", 1)
						default:
							c.try(gate.Deny, 0)
							c.try(gate.Allow, 1)
						}
					}
				}
			}
		})
	}
}

func TestAConnectionOrAPauseOnlyTightens(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	w.MustCLI("config", "set", "tools.roblox_luau_safe", "allow")
	byVariable := w.Sidecar("mcp")
	byVariable.Env = append(slices.Clone(byVariable.Env), "ROBLOX_STUDIO_MCP_READONLY=1")
	refusedEveryWay := func(agent *harness.Agent, code string) {
		t.Helper()
		for _, call := range []args{
			{"name": "roblox_luau_safe", "arguments": count()},
			{"name": "execute_luau", "arguments": args{"placeId": placeID, "code": counting, "datamodel_type": "Edit"}},
		} {
			refusal := agent.Fails(code, fmt.Sprint(call["name"]), call["arguments"])
			equal(t, "the refusal holds a command", strings.Contains(refusal.Error(), "studio-sidecar "), false)
			agent.Fails(code, "roblox_call_tool", call)
			holds(t, agent.Call("roblox_batch", args{"calls": []args{call}}).Text, code)
		}
		harness.Must[args](agent, "roblox_place_guard", args{})
	}
	refusedEveryWay(w.Agent("--read-only"), "read_only")
	refusedEveryWay(w.Connect(byVariable, harness.AgentOptions{Name: "variable"}), "read_only")
	refusedEveryWay(w.Agent("--disable", "roblox_luau_safe, execute_luau"), "tool_disabled")
	w.MustCLI("config", "set", "paused", "true")
	restartHub(w)
	refusedEveryWay(agent, "paused")
	equal(t, "changes", studio.Stats().Mutations, 0)
}
