//go:build unix

package studios_test

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"testing"

	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

func plannedPIDs(out cleanup.Output) (pids []int) {
	for _, stub := range out.Planned {
		pids = append(pids, stub.PID)
	}
	slices.Sort(pids)
	return pids
}

func TestPiledUpStubsAreShownByClientAndCleanedUp(t *testing.T) {
	w, roblox := installed(t)
	broker := roblox.Orphan()
	studio := roblox.Open(obby)
	var orphans []int
	for range 4 {
		orphans = append(orphans, roblox.Orphan().PID)
	}
	slices.Sort(orphans)
	inUse := roblox.ClientStub()
	elsewhere := harness.New(t, harness.Kindest).Install("version-1")
	elsewhere.Orphan()
	anotherBrokers := elsewhere.Orphan()
	w.Autonomous()
	var agent *harness.Agent
	for range 10 {
		agent = w.Agent()
		works(t, agent, obby)
	}

	described := map[string]int{}
	for _, stub := range list(agent).MCPProcesses {
		described[string(stub.Role)+" "+stub.Owner()]++
	}
	equal(t, "stubs", described, map[string]int{"broker orphaned": 1, "stub orphaned": 4, "stub studios.test": 1, "stub Studio Sidecar": 1})
	mentions(t, diagnosed(t, agent, "stubs_piled_up"), "4 whose client has gone", "1 of studios.test")
	mentions(t, w.MustCLI("studios"), "Obby (place 1001): Connected", "orphaned")

	equal(t, "by default, young stubs", plannedPIDs(harness.Must[cleanup.Output](agent, "roblox_cleanup_stubs", args{})), nil)
	report := harness.Must[cleanup.Output](agent, "roblox_cleanup_stubs", args{"orphans": true})
	equal(t, "a report", []any{report.DryRun, report.BrokerPID, plannedPIDs(report), report.Terminated}, []any{true, broker.PID, orphans, []int{}})
	equal(t, "an agent that cannot ask", agent.Call("roblox_cleanup_stubs", args{"orphans": true, "apply": true}).Problem().Outcome, "refused")

	ours := ownStub(t, agent).PID
	mentions(t, w.MustCLI("studios", "clean", "--orphans", "--apply", "--yes"), "Ended 4 of 4")
	equal(t, "a stub in use runs", inUse.Running(), true)
	mentions(t, w.MustCLI("studios", "clean", "--older-than", "0", "--apply", "--yes"), "Ended 1 of 1")
	<-inUse.Exited
	equal(t, "the broker, ours, Studio and another broker's stub run",
		[]bool{process.Running(t.Context(), broker), ownStub(t, agent).PID == ours, studio.Running(), process.Running(t.Context(), anotherBrokers)},
		[]bool{true, true, true, true})
	healthy(t, agent)
}

func TestAStubThatBecameTheBrokerWhileThePersonDecidedIsSpared(t *testing.T) {
	w, roblox := installed(t)
	broker := roblox.ClientStub()
	heir := roblox.Orphan()
	person, agent := w.Person(), w.Agent()
	replies := make(chan harness.Reply)
	go func() {
		reply, _ := agent.Try(t.Context(), "roblox_cleanup_stubs", args{"orphans": true, "apply": true})
		replies <- reply
	}()
	var cards []gate.Card
	harness.Eventually(t, "a card shows", func() bool {
		cards = harness.Do[struct{ Cards []gate.Card }](t, person, "approvals_list", args{}).Cards
		return len(cards) > 0
	})

	broker.Kill()
	harness.Eventually(t, "the orphan takes over", func() bool {
		users, _ := process.UsersOfPort(t.Context(), w.Port)
		return slices.Contains(users.Listeners, heir.PID)
	})
	harness.Do[args](t, person, "approvals_answer", args{"id": cards[0].ID, "choice": "allow"})
	mentions(t, (<-replies).Text, "it has become the broker")
	equal(t, "it runs", process.Running(t.Context(), heir), true)
}

func TestCleanUpGivesUpWhenTheBrokerIsUnknown(t *testing.T) {
	w, roblox := installed(t)
	stranger, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(w.Port))
	harness.Check(t, err)
	defer stranger.Close()
	// Accepting gives the connection an owner, as a real program's would have.
	go func() { _, _ = stranger.Accept() }()
	orphan := roblox.Orphan()
	mentions(t, w.MustCLI("studios", "clean", "--older-than", "0", "--apply", "--yes"), "could not be identified")
	equal(t, "it runs", process.Running(t.Context(), orphan), true)
}

func TestOrphansGoByThemselvesOnceThatIsTurnedOn(t *testing.T) {
	w, roblox := installed(t)
	broker, orphan, inUse := roblox.Orphan(), roblox.Orphan(), roblox.ClientStub()
	w.MustCLI("config", "set", "cleanOrphans", "on", "--yes")
	harness.Eventually(t, "the orphan is ended", func() bool { return !process.Running(t.Context(), orphan) })
	equal(t, "the broker and a stub in use run", process.Running(t.Context(), broker) && inUse.Running(), true)
}

func TestAProcessIsMatchedToAStudioOnlyForCertain(t *testing.T) {
	w, roblox := installed(t)
	first, second := roblox.Open(obby), roblox.Open(tycoon)
	agent := w.Agent()
	states := func() map[string]int {
		counts := map[string]int{}
		for _, window := range list(agent).Studios {
			counts[fmt.Sprint(window.State, " id:", window.StudioID != "", " pid:", window.PID != 0)]++
		}
		return counts
	}
	equal(t, "two at once", states(), map[string]int{"edit id:true pid:false": 2, "unmatched id:false pid:true": 2})

	second.Kill()
	harness.Eventually(t, "one is left", func() bool { return states()["edit id:true pid:true"] == 1 })
	third := roblox.Open(tycoon)
	server := roblox.Run("-task", "StartServer", "-placeId", "1001", "-universeId", "1002", "-parentPid", strconv.Itoa(pid(first.Process)))
	var got []inventory.Window
	harness.Eventually(t, "all three are matched", func() bool {
		got = list(agent).Studios
		return len(got) == 3
	})
	for i, want := range []*harness.Studio{first, server, third} {
		equal(t, "window", []any{got[i].StudioID, got[i].PID, got[i].MemoryBytes > 0}, []any{want.ID, pid(want.Process), true})
	}
	equal(t, "the playtest's parent", got[1].ParentStudioID, first.ID)
}
