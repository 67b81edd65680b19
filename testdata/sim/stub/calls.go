package stub

import (
	"encoding/json"
	"slices"
	"time"

	"studiosim/tools"
	"studiosim/wire"
)

// failure is a JSON-RPC code and StudioMCP's words for a call that did not get through.
type failure struct {
	code int
	text string
}

var (
	unreachable = &failure{-32603, "Unable to reach Roblox Studio right now. Ask the user to confirm that Studio is running " +
		"with the MCP server enabled in Assistant settings."}
	noStudios = &failure{-32603, "No Roblox Studio instances are connected. Ask the user to confirm that Studio is running " +
		"with a place open and the MCP server enabled in Assistant settings."}
	unknownStudio = &failure{-32602, "The requested `studio_id` is not connected — that Roblox Studio instance may have been " +
		"closed or its place unloaded. Call `list_roblox_studios` for the current instances."}
	missingStudioID = &failure{-32602, "This call is missing the required `studio_id` argument. " +
		"Call `list_roblox_studios` for the current instances."}
	outdated = &failure{-32010, "Client proxy is out of date, restart to update"}
)

func (s *stub) takesStudioID() bool { return s.switches.Is("targeting", "studio-id") }

func (s *stub) listTools() []tools.Tool {
	s.uplink.catchUp()
	if s.switches.Is("idle-tools", "block") {
		s.uplink.waitForStudio(20 * time.Second)
		<-s.uplink.warm
	}
	if studios, _ := s.uplink.list(); len(studios) > 0 {
		return tools.ForClient(studios[0].ToolSet, s.takesStudioID())
	}
	if s.switches.Is("idle-tools", "cached") {
		return tools.ForClient("newest", s.takesStudioID())
	}
	return []tools.Tool{}
}

// callTool passes calls on in the order they came, and answers each when it can.
func (s *stub) callTool(r request) {
	if r.Params.Name == "list_roblox_studios" {
		s.listStudios(r)
		return
	}
	studio, problem := s.target(r)
	if problem != nil {
		s.uplink.catchUp()
		studio, problem = s.target(r)
	}
	if problem != nil {
		s.report(r, problem)
		return
	}
	if r.Params.Name == "set_active_studio" && !s.takesStudioID() {
		s.active = studio.ID
		s.answer(r.ID, wire.Text("Active studio set to "+studio.ID))
		return
	}
	reply := s.uplink.send(wire.Message{Kind: wire.Call, StudioID: studio.ID, Tool: r.Params.Name, Arguments: r.Params.Arguments})
	go func() {
		if result := <-reply; result != nil {
			s.answer(r.ID, result)
		} else {
			s.report(r, unreachable)
		}
	}()
}

func (s *stub) report(r request, problem *failure) {
	if s.switches.Is("errors", "rpc") {
		s.fail(r.ID, problem.code, problem.text)
	} else {
		s.answer(r.ID, wire.Failure(problem.text))
	}
}

func (s *stub) target(r request) (wire.Studio, *failure) {
	var arguments struct {
		StudioID *string `json:"studio_id"`
	}
	_ = json.Unmarshal(r.Params.Arguments, &arguments) // Studio reports malformed arguments.
	studios, connected := s.uplink.list()
	switch {
	case !connected:
		return wire.Studio{}, unreachable
	case len(studios) == 0:
		return wire.Studio{}, noStudios
	}
	var id string
	switch {
	case !s.takesStudioID() && r.Params.Name != "set_active_studio":
		// An old stub ignores studio_id, so the call may well reach another place.
		id = s.activeID(studios)
	case arguments.StudioID != nil:
		id = *arguments.StudioID
	case len(studios) == 1:
		id = studios[0].ID
	default:
		return wire.Studio{}, missingStudioID
	}
	index := slices.IndexFunc(studios, func(studio wire.Studio) bool { return studio.ID == id })
	switch {
	case id == "" || index >= 0 && s.isOlderThan(studios[index]):
		return wire.Studio{}, outdated
	case index < 0:
		return wire.Studio{}, unknownStudio
	}
	return studios[index], nil
}

func (s *stub) activeID(studios []wire.Studio) string {
	if s.active == "" {
		return studios[0].ID
	}
	return s.active
}

func (s *stub) isOlderThan(studio wire.Studio) bool {
	return s.switches.Number("stub-version") < studio.Version
}

func (s *stub) listStudios(r request) {
	s.uplink.catchUp()
	studios, connected := s.uplink.list()
	if !connected && s.switches.Is("warm-up-reply", "error") {
		s.report(r, unreachable)
		return
	}
	if slices.ContainsFunc(studios, s.isOlderThan) {
		s.report(r, outdated)
		return
	}
	rows := []any{}
	for _, studio := range studios {
		rows = append(rows, s.row(studio, studios))
	}
	shapes := object{"object": object{"studios": rows}, "array": rows, "unknown": object{"sessions": object{"open": len(rows)}}}
	text, _ := json.Marshal(shapes[s.switches.Get("list-wrapper")])
	s.answer(r.ID, wire.Text(string(text)))
}

func (s *stub) row(studio wire.Studio, all []wire.Studio) any {
	if s.takesStudioID() {
		return studio.Row
	}
	var row object
	_ = json.Unmarshal(studio.Row, &row)
	return object{"active": studio.ID == s.activeID(all), "id": studio.ID, "name": row["name"]}
}
