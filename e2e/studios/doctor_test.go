//go:build unix

package studios_test

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

const settingPath = "Manage MCP Servers"

func TestAWindowThatIsMissingFromTheListIsNamed(t *testing.T) {
	w, roblox := installed(t)
	attached := roblox.Open(obby)
	roblox.Configure("mcp-setting=off")
	missing := roblox.Open(tycoon)
	agent := w.Agent()

	studios := list(agent).Studios
	if len(studios) != 2 || studios[0].PID != pid(attached.Process) || studios[0].StudioID != attached.ID ||
		studios[1].PID != pid(missing.Process) || studios[1].State != inventory.StateNotAttached {
		t.Fatalf("got %+v", studios)
	}
	mentions(t, diagnosed(t, agent, "studio_not_attached"), pid(missing.Process), "place 2002", settingPath)
}

func TestASettingThatIsOffIsExplainedToTheCallThatMeetsIt(t *testing.T) {
	w, roblox := installed(t, "mcp-setting=off")
	studio := roblox.Open(obby)
	agent := w.Agent()
	refusal := agent.Fails("no_studio", "roblox_place_guard", args{"placeId": obby})
	mentions(t, refusal.Error(), "not attached", settingPath, "Updates can turn it off")
	diagnosed(t, agent, "studio_not_attached")
	result := w.CLI("doctor")
	equal(t, "exit code", result.Code, 1)
	mentions(t, result.Stdout, "No place is connected", "studio_not_attached")

	studio.Post("/set?mcp-setting=on")
	agent.Await(studio)
	healthy(t, agent)
	mentions(t, w.MustCLI("doctor"), "1 place connected")

	studio.Kill()
	harness.Eventually(t, "Studio leaves the list", func() bool { return len(list(agent).Studios) == 0 })
	diagnosed(t, agent, "studio_closed")
}

func TestARejectedTokenIsFoundInStudiosLog(t *testing.T) {
	w, roblox := installed(t, "auth=401")
	roblox.Open(obby)
	agent := w.Agent()
	advice := diagnosed(t, agent, "studio_unauthorized")
	mentions(t, advice, "401", "Update Studio")
	mentions(t, agent.Fails("no_studio", "roblox_place_guard", args{}).Cause, "401")
}

func TestAnotherProgramOnThePortIsNamedAndNeverEnded(t *testing.T) {
	w, roblox := installed(t)
	stranger, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(w.Port))
	harness.Check(t, err)
	defer stranger.Close()
	studio := roblox.Open(obby)
	agent := w.Agent()
	mentions(t, diagnosed(t, agent, "port_taken"), "studios.test", os.Getpid(), w.Port)
	reset := w.CLI("studios", "reset-broker", "--yes")
	equal(t, "exit code", reset.Code, 2)
	mentions(t, reset.Stderr, "not StudioMCP")

	harness.Check(t, stranger.Close())
	agent.Await(studio)
	healthy(t, agent)
}

func TestALeftoverBrokerIsResetOnlyByThePerson(t *testing.T) {
	w, roblox := installed(t, "broker=stuck")
	leftover := roblox.Orphan()
	roblox.Configure()
	roblox.Open(obby)
	agent := w.Autonomous().Agent()
	mentions(t, diagnosed(t, agent, "broker_leftover"), leftover.PID, "Reset the broker")

	agent.Fails("unknown_tool", "roblox_call_tool", args{"name": "broker_reset"})
	equal(t, "exit code with no confirmation", w.CLI("studios", "reset-broker").Code, 2)
	w.MustCLI("studios", "clean", "--orphans", "--apply", "--yes")
	if !process.Running(t.Context(), leftover) {
		t.Fatal("the broker was ended without a reset")
	}

	reset := harness.Do[cleanup.Reset](t, w.Person(), "broker_reset", cleanup.ResetInput{BrokerPID: leftover.PID})
	equal(t, "the reset", reset, cleanup.Reset{EndedPID: leftover.PID, BrokerPID: ownStub(t, agent).PID, Attached: 1})
	works(t, agent, obby)
}

func TestAListedStudioIsProvedWithARealCall(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest, "ghost=2m")
	w.Broker()
	closing := w.Studio(obby)
	agent := w.Agent()
	agent.Await(closing)
	healthy(t, agent)

	closing.Post("/set?script-globals=off&loadstring=off")
	mentions(t, diagnosed(t, agent, "sandbox"), "_G and shared", "loadstring")
	equal(t, "changes", closing.Stats().Mutations, 0)

	closing.Post("/set?call-timeout=200ms")
	closing.Post("/fault?kind=drop-reply")
	diagnosed(t, agent, "studio_not_answering")

	closing.Kill()
	diagnosed(t, agent, "studio_ghost")
}

func TestAListOfUnknownShapeIsAnErrorThatShowsIt(t *testing.T) {
	w, roblox := installed(t, "list-wrapper=unknown")
	roblox.Open(obby)
	agent := w.Agent()
	mentions(t, agent.Fails("unknown_reply", "roblox_list_studios", args{}).Cause, `{"sessions"`)
	diagnosed(t, agent, "unknown_reply")
}

func TestAStudioMCPWithoutStudioIDServesOneWindowOnly(t *testing.T) {
	w, roblox := installed(t, "targeting=active-studio")
	first := roblox.Open(obby)
	agent := w.Autonomous().Agent()
	works(t, agent, obby)
	diagnosed(t, agent, "stub_too_old")

	second := roblox.Open(tycoon)
	agent.Fails("stub_too_old", "roblox_luau_safe", args{"studioId": second.ID, "code": "workspace.Gravity = 1"})
	equal(t, "changes", first.Stats().Mutations+second.Stats().Mutations, 0)
}

func TestClientEntriesAndBindingsAreChecked(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.Broker()
	studio := w.Studio(obby)
	mentions(t, w.MustCLI("doctor"), "no_client")

	cursor := filepath.Join(w.Home, ".cursor", "mcp.json")
	harness.Check(t, os.MkdirAll(filepath.Dir(cursor), 0o700))
	builtIn := `{"mcpServers": {"Roblox_Studio": {"command": "/Applications/RobloxStudio.app/Contents/MacOS/StudioMCP"}}}`
	harness.Check(t, os.WriteFile(cursor, []byte(builtIn), 0o600))
	w.MustCLI("clients", "add", "cursor")
	agent := w.Agent()
	agent.Await(studio)
	mentions(t, diagnosed(t, agent, "client_doubled"), "Cursor", "--alone")

	harness.Check(t, os.WriteFile(cursor, []byte(`{"mcpServers": {"studio-sidecar": {"command": "/moved/studio-sidecar", "args": ["mcp"]}}}`), 0o600))
	mentions(t, diagnosed(t, agent, "client_needs_repair"), "Cursor", "clients add cursor")

	w.MustCLI("clients", "remove", "cursor")
	diagnosed(t, w.Agent("--place", "2002"), "bound_place_closed")
}

func TestAKeyThatCannotUploadIsAWarning(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.StartCloud()
	w.Broker()
	studio := w.Studio(obby)
	w.Setenv("ROBLOX_API_KEY", "a-key-that-works")
	agent := w.Agent()
	agent.Await(studio)
	healthy(t, agent)
	w.Setenv("ROBLOX_API_KEY", "an-expired-key")
	mentions(t, diagnosed(t, w.Agent(), "key_unusable"), "expired")
}

func TestTheReportHoldsNoKeyOrUserName(t *testing.T) {
	const key = "hunter2-key"
	w, roblox := installed(t)
	w.Setenv("ROBLOX_API_KEY", key)
	file := filepath.Join(w.Home, key+".rbxl")
	harness.Check(t, os.WriteFile(file, nil, 0o600))
	roblox.Run(file)

	report := w.MustCLI("doctor", "--report")
	mentions(t, report, "1 place connected", "~/[secret].rbxl", "~/AppData/Local/Roblox/Versions/version-1/StudioMCP.exe", "broker")
	if strings.Contains(report, key) || strings.Contains(report, filepath.Base(w.Home)) {
		t.Errorf("the report leaks:\n%s", report)
	}
}

func TestWatchingStudiosRunsNoLuau(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Harshest)
	w.Broker()
	first := w.Studio(obby)
	changes, err := w.Person().Follow(t.Context(), inventory.Topic)
	harness.Check(t, err)
	<-changes
	second := w.Studio(tycoon)
	<-changes
	equal(t, "Luau calls", first.Stats().LuauCalls+second.Stats().LuauCalls, 0)

	person := w.Person()
	harness.Eventually(t, "both are known", func() bool { return harness.Do[doctor.Diagnosis](t, person, "doctor_glance", args{}).Places == 2 })
	equal(t, "Luau calls for a later glance", first.LuauCalls(func() { harness.Do[args](t, person, "doctor_glance", args{}) }), 0)
}
