package gate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/builtin"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/gate"
	"studio-sidecar/e2e/harness"
)

func remarks(t *testing.T, reply harness.Reply) (ours builtin.Remarks) {
	t.Helper()
	last, _ := reply.Result.Content[len(reply.Result.Content)-1].(*mcp.TextContent)
	if err := json.Unmarshal([]byte(last.Text), &ours); err != nil {
		t.Fatalf("the reply ends with %.500s", last.Text)
	}
	return ours
}

func luau(code string) args { return args{"placeId": placeID, "datamodel_type": "Edit", "code": code} }

func edit(path, old, replacement string) args {
	return args{"placeId": placeID, "datamodel_type": "Edit", "file_path": path, "edits": []args{{"old_string": old, "new_string": replacement}}}
}

const addScript = `local s = Instance.new("ModuleScript") s.Name, s.Source, s.Parent = "Config", "return 1 + 1", workspace`

func TestStudiosRepliesPassWhole(t *testing.T) {
	t.Parallel()
	for _, preset := range harness.Presets {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			w, studio, agent := harness.Ready(t, preset, placeID, "--game", "demo")
			equal(t, "a table", agent.Call("execute_luau", luau("return {10}")).Text, `{"1":10}`)
			failed := agent.Call("execute_luau", luau(`error(string.rep("x", 5000) .. "boom", 0)`))
			equal(t, "an error", failed.IsError && strings.HasSuffix(failed.Text, strings.Repeat("x", 5000)+"boom"), true)
			holds(t, remarks(t, agent.Call("execute_luau", luau(`return string.rep("x", 200000)`))).Note, "roblox_luau_safe")

			capture := agent.Call("screen_capture", args{"capture_id": "a"}).Result
			picture, _ := capture.Content[0].(*mcp.ImageContent)
			_, err := jpeg.Decode(bytes.NewReader(picture.Data))
			harness.Check(t, err)
			equal(t, "a picture alone", len(capture.Content) == 1 && capture.StructuredContent == nil, true)
			batch := agent.Call("roblox_batch", args{"calls": []args{{"name": "screen_capture", "arguments": args{"capture_id": "a"}}}})
			equal(t, "a batch's text and picture", len(batch.Result.Content), 2)
			holds(t, w.MustCLI("call", "screen_capture", `{"capture_id":"a"}`), "image/jpeg", `"/9j/`)

			long := args{"name": "execute_luau", "arguments": luau(`return string.rep("x", 20000)`)}
			saved := harness.Must[dispatch.BatchOutput](agent, "roblox_batch", args{"calls": []args{long, long}}).SavedTo
			holds(t, agent.Call("roblox_read_result", args{"savedTo": saved, "offset": 30_000}).Text, "xxx", `}]}`)

			t.Log("a prompt that was written for StudioMCP works")
			holds(t, agent.Call("list_roblox_studios", args{}).Text, studio.ID)
			holds(t, agent.Call("get_studio_state", args{"studio_id": studio.ID}).Text, "Current Studio Mode: Edit")

			inserted := remarks(t, agent.Call("insert_asset", args{"placeId": placeID, "assetId": 42, "assetName": "Tree", "parentPath": "Workspace"}))
			holds(t, fmt.Sprintf("%s %+v", inserted.Note, *inserted.Inserted), "Read them before playing",
				"Path:Workspace.Tree ClassName:Model Descendants:3 Size:[8 16 8]", "    Sway (Script)",
				"ScriptCount:1", "Path:Workspace/Tree/Leaves/Sway", "Thanks for using this model")
		})
	}
}

func TestStudiosToolsGoOnlyToTheCheckedPlace(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Harshest, placeID, "--set", "luau-delay=0s")
	agent.Fails("no_target", "save_place", args{})
	agent.Fails("place_not_open", "get_console_output", args{"studio_id": "stale"})
	holds(t, agent.Fails("bad_arguments", "execute_luau", args{"placeId": placeID, "code": counting}).Cause, "datamodel_type")
	agent.Fails("bad_arguments", "script_read", args{"target_file": "A", "dryRun": true})
	agent.Fails("unknown_tool", "execute_lua", args{})
	w.Agent("--place", "2002").Fails("place_not_allowed", "execute_luau", luau(counting))

	t.Log("the list does not show that the window has opened another place")
	w.MustCLI("config", "set", "tools.save_place", "allow")
	for i, tool := range []string{"execute_luau", "save_place", "get_console_output"} {
		agent.Await(studio)
		studio.Post(fmt.Sprintf("/open?placeId=%d&universeId=1", 2002+i))
		arguments := args{"studio_id": studio.ID}
		if tool == "execute_luau" {
			arguments["code"], arguments["datamodel_type"] = counting, "Edit"
		}
		agent.Fails("wrong_place", tool, arguments)
		equal(t, "arrivals of "+tool, arrivals(studio, tool), 0)
	}
}

func TestALostReplyIsIndeterminateAndNotSentAgain(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	studio.Luau(addScript)
	studio.Post("/fault?kind=detach-mid-call&tool=multi_edit")
	reply := agent.Call("multi_edit", edit("Workspace.Config", "1", "2"))
	holds(t, remarks(t, reply).Note, "may have taken effect")
	holds(t, w.MustCLI("activity", "multi_edit"), "indeterminate")
	equal(t, "source", studio.Luau("return workspace.Config.Source"), "return 2 + 1")
}

func TestStudiosWritesCanBeUndone(t *testing.T) {
	t.Parallel()
	_, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	studio.Luau(addScript)
	source := func() string {
		return studio.Luau(`return workspace:FindFirstChild("Config") and workspace.Config.Source`)
	}
	for tool, arguments := range map[string]args{
		"multi_edit": edit("Workspace.Config", "1", "2"), "execute_luau": luau(`workspace.Config:Destroy() error("afterwards")`),
	} {
		point := remarks(t, agent.Call(tool, arguments)).CheckpointID
		equal(t, tool+" changed the script", source() != "return 1 + 1", true)
		harness.Must[args](agent, "roblox_checkpoint", args{"placeId": placeID, "action": "restore", "id": point})
		equal(t, "the source after undoing "+tool, source(), "return 1 + 1")
	}
}

func TestMultiEditLeavesRojosScriptsAlone(t *testing.T) {
	t.Parallel()
	w, studio, _ := harness.Ready(t, harness.Kindest, placeID)
	game := filepath.Join(w.Home, "game")
	harness.Check(t, os.Mkdir(game, 0o700))
	const project = `{"name":"game","servePlaceIds":[1001],"tree":{"$className":"DataModel","Workspace":{"Config":{"$path":"Config.luau"}}}}`
	harness.Check(t, os.WriteFile(filepath.Join(game, "default.project.json"), []byte(project), 0o600))
	harness.Check(t, os.WriteFile(filepath.Join(game, "Config.luau"), []byte("return 1 + 1"), 0o600))
	w.MustCLI("project", "init", game)
	studio.Luau(addScript)
	holds(t, w.Agent("--project", game).Fails("wrong_owner", "multi_edit", edit("Workspace.Config", "1", "2")).Fix, "Config.luau")
	equal(t, "arrivals", arrivals(studio, "multi_edit"), 0)
}

func TestMultiEditRunsOnlyWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	w, studio, agent := developing(t)
	person := w.Person()
	studio.Luau(addScript)
	reply := begin(t, agent, "multi_edit", edit("game.Workspace.Config", "1", "2"))
	card := nextCard(t, person)
	equal(t, "diff", card.Requests[0].Preview.Diffs[0], catalog.Diff{Path: "game.Workspace.Config", Before: "return 1 + 1", After: "return 2 + 1"})
	studio.Luau(`workspace.Config.Source = "return 11"`)
	answer(t, person, card, gate.Allow)
	equal(t, "code", reply().Problem().Code, "target_changed")

	studio.Luau(addScript)
	agent.Fails("ambiguous_path", "multi_edit", edit("Workspace.Config", "1", "2"))
	equal(t, "arrivals", arrivals(studio, "multi_edit"), 0)
}

func TestStudiosToolsReadOnlyFromTheUploadFolders(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	art, secret := filepath.Join(w.Home, "art"), filepath.Join(w.Home, "secret.png")
	picture := filepath.Join(art, "a.png")
	harness.Check(t, os.Mkdir(art, 0o700))
	harness.Check(t, os.WriteFile(picture, []byte("12345"), 0o600))
	harness.Check(t, os.WriteFile(secret, []byte("private"), 0o600))
	harness.Check(t, os.Symlink(secret, filepath.Join(art, "link.png")))
	person := w.Person()
	agent.Fails("upload_folder", "store_image", args{"placeId": placeID, "filePath": picture})
	set(t, person, "uploadRoots", art)
	for _, outside := range []string{secret, "secret.png", art + "/../secret.png", art + "/link.png"} {
		agent.Fails("upload_folder", "store_image", args{"placeId": placeID, "filePath": outside})
		agent.Fails("upload_folder", "upload_image", args{"placeId": placeID, "imagePaths": []string{picture, outside}})
		agent.Fails("upload_folder", "open_cloud_invoke", args{"placeId": placeID, "method": "POST", "endpoint": "/x", "files": []string{outside}})
	}
	agent.Fails("upload_folder", "open_cloud_invoke", args{"placeId": placeID, "method": "POST", "endpoint": "/x", "body": secret})
	agent.Fails("bad_path", "upload_image", args{"placeId": placeID, "imagePaths": []string{"file://" + secret}})

	reply := begin(t, agent, "store_image", args{"placeId": placeID, "filePath": "art/a.png"})
	card := nextCard(t, person)
	holds(t, card.Text(), picture+" (5 bytes)")
	harness.Check(t, os.WriteFile(picture, []byte("other text"), 0o600))
	answer(t, person, card, gate.Allow)
	equal(t, "code", reply().Problem().Code, "target_changed")
	equal(t, "arrivals", arrivals(studio, "store_image")+arrivals(studio, "upload_image")+arrivals(studio, "open_cloud_invoke"), 0)

	set(t, person, "tools.store_image", "allow")
	holds(t, agent.Call("store_image", args{"placeId": placeID, "filePath": "art/a.png"}).Text, "10 bytes")
}

func TestOneAgentHoldsAPlaytest(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	start, stop := args{"placeId": placeID, "is_start": true}, args{"placeId": placeID, "is_start": false}
	holder := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "holder"})
	equal(t, "start", holder.Call("start_stop_play", start).Text, "Game Started")
	holds(t, agent.Fails("playtest_held", "start_stop_play", stop).Cause, "holder")
	agent.Fails("playtest_held", "start_stop_play", start)
	agent.Fails("playtest_held", "character_navigation", args{"placeId": placeID, "datamodel_type": "Client", "x": 1, "y": 1, "z": 1})
	equal(t, "stop", holder.Call("start_stop_play", stop).Text, "Game Stopped")

	t.Log("one whose agent has left is anyone's to stop")
	holder.Call("start_stop_play", start)
	harness.Check(t, holder.Session.Close())
	harness.Eventually(t, "it can be stopped", func() bool { return agent.Call("start_stop_play", stop).Text == "Game Stopped" })

	t.Log("the person's is not")
	studio.Post("/play")
	agent.Call("start_stop_play", start)
	holds(t, agent.Fails("playtest_held", "start_stop_play", stop).Cause, "the person's")
}

func TestAnErrorThatCodeRaisesIsNotTakenForStudioMCPs(t *testing.T) {
	t.Parallel()
	_, _, agent := harness.Ready(t, harness.Kindest, placeID)
	reply := agent.Call("execute_luau", args{"placeId": placeID, "datamodel_type": "Edit", "code": `error("the datamodel is not available")`})
	holds(t, reply.Text, "the datamodel is not available")
	equal(t, "has a restore point", remarks(t, reply).CheckpointID != "", true)
}
