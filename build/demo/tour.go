package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/e2e/harness"
)

const countParts = `local count = 0
for _, instance in workspace:GetDescendants() do
	if instance:IsA("BasePart") then
		count += 1
	end
end
return { parts = count, gravity = workspace.Gravity }`

// tour does the main job as an AI client would, and prints each call and its result.
func tour(t harness.T) {
	fmt.Print("\nThere is no display, so here is the main job in the terminal.\n" +
		"SIMULATED: Studio and Open Cloud are stand-ins. The hub, the MCP server and the MCP client are real.\n")
	s := simulate(t)
	s.Setenv("ROBLOX_API_KEY", "simulated-key")
	s.Setenv("ROBLOX_CREATOR_USER_ID", keyOwner)
	s.Setenv("ROBLOX_UPLOAD_ROOT", filepath.Dir(s.picture))
	agent := s.Connect(s.Sidecar("mcp"), harness.AgentOptions{Name: "demo", Client: &mcp.ClientOptions{ElicitationHandler: approve}})

	fmt.Println("\n1. Check which place is open.")
	show(t, agent, "roblox_place_guard", harness.Args{"placeId": gamePlaceID})

	fmt.Println("\n2. Code that is meant for another place does not run.")
	refusal := agent.Call("roblox_luau_safe", harness.Args{"placeId": 999, "code": "workspace:ClearAllChildren()"})
	if !refusal.IsError {
		t.Fatalf("code for another place was accepted: %s", refusal.Text)
	}
	fmt.Printf("   > roblox_luau_safe\n   < Refused: %s\n", refusal.Problem().Cause)

	fmt.Println("\n3. Run Luau in the right one.")
	show(t, agent, "roblox_luau_safe", harness.Args{"placeId": gamePlaceID, "code": countParts})

	fmt.Println("\n4. Extract every script.")
	outDir := filepath.Join(s.Home, "snapshot")
	show(t, agent, "roblox_extract_place", harness.Args{"placeId": gamePlaceID, "outDir": outDir})

	fmt.Println("\n5. Upload a picture.")
	show(t, agent, "roblox_upload_asset", harness.Args{"filePath": s.picture})

	fmt.Printf("\nDone; the throwaway home is removed. To use it for real: %s --help\n", s.Binaries.Sidecar)
}

// approve stands in for the person, whom the default profile asks before any change.
func approve(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	fmt.Printf("   ? %s\n   ! Allowed.\n", strings.ReplaceAll(strings.TrimSpace(request.Params.Message), "\n", "\n     "))
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{}}, nil
}

func show(t harness.T, agent *harness.Agent, tool string, args harness.Args) {
	fmt.Println("   >", tool)
	result := harness.Must[json.RawMessage](agent, tool, args)
	var luau struct{ OK *bool }
	if json.Unmarshal(result, &luau) == nil && luau.OK != nil && !*luau.OK {
		t.Fatalf("%s failed: %s", tool, result)
	}
	fmt.Print("   < ")
	printer := json.NewEncoder(os.Stdout)
	printer.SetEscapeHTML(false)
	printer.SetIndent("     ", "  ")
	harness.Check(t, printer.Encode(result))
}
