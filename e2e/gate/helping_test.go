package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/notes"
	"studio-sidecar/e2e/harness"
)

func TestNotesComeBackWithThePlacesFirstGuard(t *testing.T) {
	t.Parallel()
	w, _, writer := developing(t)
	writer.Await(w.Studio(2002))
	here, add := args{"placeId": placeID}, args{"placeId": placeID, "action": "add", "text": "Prices live in Config."}
	harness.Must[notes.Output](writer, "roblox_notes", add)
	kept := harness.Must[notes.Output](writer, "roblox_notes", add).Notes
	equal(t, "notes after adding one twice", len(kept), 1)
	writer.Fails("bad_arguments", "roblox_notes", args{"placeId": placeID, "action": "add", "text": strings.Repeat("x", 501)})
	w.Agent("--read-only").Fails("read_only", "roblox_notes", add)
	restartHub(w)

	reader := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "reader"})
	brings := func(agent *harness.Agent, target args) bool {
		return strings.Contains(agent.Call("roblox_place_guard", target).Text, "Prices")
	}
	equal(t, "another place's guard", brings(reader, args{"placeId": 2002}), false)
	holds(t, reader.Call("roblox_place_guard", here).Text, `"author":"test-agent"`, "Prices live in Config.")
	equal(t, "the second guard", brings(reader, here), false)
	reader.Fails("no_such_note", "roblox_notes", args{"placeId": placeID, "action": "remove", "id": kept[0].ID})

	holds(t, w.MustCLI("notes", "list"), "Prices live in Config.")
	w.MustCLI("notes", "remove", kept[0].ID)
	equal(t, "a guard after the person deleted it", brings(w.Agent(), here), false)
}

func TestSkillsAreAToolAndPrompts(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	game := filepath.Join(w.Home, "game")
	w.StartHub()
	for path, text := range map[string]string{w.State.Path("skills", "mine.md"): "# My style", filepath.Join(game, ".sidecar", "skills", "team.md"): "# Team style\nUse tabs."} {
		harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		harness.Check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		command := w.Sidecar("mcp")
		command.Dir = game
		agent := w.Connect(command, harness.AgentOptions{Name: "learner", Protocol: protocol})
		holds(t, agent.Call("roblox_skills", args{}).Text, "edit-safely", "My style", "Team style")
		holds(t, agent.Call("roblox_skills", args{"name": "team"}).Text, "Use tabs.")

		prompts, err := agent.Session.ListPrompts(t.Context(), nil)
		harness.Check(t, err)
		var names []string
		for _, prompt := range prompts.Prompts {
			names = append(names, prompt.Name)
		}
		equal(t, "prompts", strings.Join(names, " "), "debug edit-safely mine player-data remotes team")
		prompt, err := agent.Session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "team"})
		harness.Check(t, err)
		text, _ := prompt.Messages[0].Content.(*mcp.TextContent)
		equal(t, "prompt", text.Text, "# Team style\nUse tabs.")
		_, err = agent.Session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "nothing"})
		equal(t, "an unknown prompt fails", err != nil, true)
	}
}
