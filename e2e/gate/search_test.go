package gate_test

import (
	"slices"
	"testing"

	"studio-sidecar/backend/tools"
	"studio-sidecar/e2e/harness"
)

// Requests as an agent would word them, and the tool that does each.
var requests = map[string]string{
	"run some lua code in the game":            "roblox_luau_safe",
	"which studio windows are open":            "roblox_list_studios",
	"make sure I am in the right place":        "roblox_place_guard",
	"export all scripts to a folder on disk":   "roblox_extract_place",
	"get the properties of a part":             "roblox_inspect",
	"what does the user have selected":         "roblox_inspect",
	"grep for a function name across scripts":  "roblox_search",
	"find all instances with a tag":            "roblox_search",
	"read the source of a ModuleScript":        "roblox_read_scripts",
	"change a line of code in a script":        "roblox_edit_scripts",
	"create a part and set its color":          "roblox_mutate",
	"undo my last change":                      "roblox_checkpoint",
	"take a screenshot of the viewport":        "roblox_capture",
	"show errors in the output window":         "roblox_console",
	"test that the game works":                 "roblox_playtest",
	"launch studio with my game":               "roblox_open_place",
	"why is studio not connecting":             "roblox_doctor",
	"kill leftover StudioMCP processes":        "roblox_cleanup_stubs",
	"upload a png and get an asset id":         "roblox_upload_asset",
	"is my asset approved by moderation":       "roblox_get_asset",
	"replace the content of an existing asset": "roblox_update_asset",
	"how many audio uploads do I have left":    "roblox_get_upload_quota",
	"start the rojo server":                    "roblox_rojo",
	"lint with selene and stylua":              "roblox_validate",
	"ask the user a clarifying question":       "roblox_ask_person",
	"remember this for next time":              "roblox_notes",
	"best practices for remote events":         "roblox_skills",
	"do several calls at once":                 "roblox_batch",
	"see the rest of a truncated result":       "roblox_read_result",
	"is the API key configured":                "roblox_get_status",
	"insert a free model from the toolbox":     "insert_asset",
	"press the space key":                      "user_keyboard_input",
	"click a button in the UI":                 "user_mouse_input",
	"walk the character to the spawn":          "character_navigation",
	"generate a 3D mesh from a prompt":         "generate_mesh",
	"save the place":                           "save_place",
	"call an Open Cloud endpoint":              "open_cloud_invoke",
	"multi_edit":                               "multi_edit",
	"schema of `ROBLOX_WAIT`, please":          "roblox_wait",
}

func TestSearchFindsWhatAnAgentMeans(t *testing.T) {
	t.Parallel()
	w, _, _ := harness.Ready(t, harness.Kindest, placeID)
	agent := w.Agent("--tools", "budget")
	search := func(query string) tools.Matches {
		return harness.Must[tools.Matches](agent, "roblox_search_tools", args{"query": query})
	}
	first := 0
	for request, want := range requests {
		var names []string
		for _, match := range search(request).Tools {
			names = append(names, match.Name)
			equal(t, match.Name+" comes with its schema", len(breaks(match.Name, match.InputSchema)), 0)
		}
		switch rank := slices.Index(names, want); {
		case rank == 0:
			first++
		case rank < 0 || rank > 2:
			t.Errorf("%q found %q, want %s in the first three", request, names, want)
		default:
			t.Logf("%q found %q", request, names)
		}
	}
	if t.Logf("%d of %d came first", first, len(requests)); first*10 < len(requests)*9 {
		t.Error("that is under nine in ten")
	}
	holds(t, search("subagent").Tools[0].Unavailable, "off until the person enables it")
	for _, vague := range []string{"", "zzz"} {
		equal(t, "tools named for "+vague, len(search(vague).Others), len(listed(t, w.Agent("--tools", "full"))))
	}
}
