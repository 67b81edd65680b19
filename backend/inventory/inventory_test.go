package inventory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"studio-sidecar/backend/place"
	"studio-sidecar/platform/process"
)

// Studios open, close, drop and change place at random, with names that collide and titles that may be withheld.
func TestNoProcessIsEverMatchedToAnotherStudiosID(t *testing.T) {
	type truth struct {
		row      place.Studio
		process  studioProcess
		attached bool
	}
	matched := 0
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		hasTitles, hasConnections := random.IntN(2) == 0, random.IntN(2) == 0
		known, owners := pairs{}, map[string]int{}
		var world []*truth
		openPlace := func(s *truth) {
			name := []string{"Obby", "Tycoon", "Obby - Roblox Studio"}[random.IntN(3)]
			s.row = place.Studio{StudioID: fmt.Sprint(len(owners)), Name: []string{name, name, ""}[random.IntN(3)]}
			owners[s.row.StudioID] = s.process.PID
			if hasTitles && random.IntN(4) > 0 {
				s.process.title = name + titleSuffix
			} else {
				s.process.title = ""
			}
		}
		for step := range 30 {
			switch i := random.IntN(len(world) + 1); {
			case i == len(world):
				world = append(world, &truth{process: studioProcess{Info: process.Info{PID: step + 1}}, attached: random.IntN(4) > 0})
				openPlace(world[i])
			case step%3 == 0:
				world = slices.Delete(world, i, i+1)
			case step%3 == 1:
				world[i].attached = !world[i].attached
			default:
				openPlace(world[i])
			}
			var rows []place.Studio
			var running []studioProcess
			for _, s := range world {
				s.process.offline = hasConnections && !s.attached
				running = append(running, s.process)
				if s.attached {
					rows = append(rows, s.row)
				}
			}
			known.learn(rows, running, true)
			pids, ids := 0, 0
			for _, w := range known.windows(rows, running) {
				if w.PID != 0 {
					pids++
				}
				if w.StudioID != "" {
					ids++
				}
				if w.PID != 0 && w.StudioID != "" {
					matched++
				}
				wrongPID := w.PID != 0 && w.StudioID != "" && owners[w.StudioID] != w.PID
				isAttached := func(s *truth) bool { return s.process.PID == w.PID && s.attached }
				if wrongPID || w.State == StateNotAttached && slices.ContainsFunc(world, isAttached) {
					t.Fatalf("seed %d, step %d: %+v is wrong", seed, step, w)
				}
			}
			if pids != len(running) || ids != len(rows) {
				t.Fatalf("seed %d, step %d: %d of %d processes and %d of %d ids are shown", seed, step, pids, len(running), ids, len(rows))
			}
		}
	}
	if matched < 5000 {
		t.Errorf("only %d matches were made", matched)
	}
}

func TestTitlesTellStudiosApart(t *testing.T) {
	rows := []place.Studio{{StudioID: "a", Name: "Obby"}, {StudioID: "b", Name: "x.rbxl", File: "/games/x.rbxl"}}
	running := []studioProcess{
		{Info: process.Info{PID: 1}, title: mainTitle([]string{"Output", "/games/x.rbxl - Roblox Studio"})},
		{Info: process.Info{PID: 2}, title: "Obby - Roblox Studio"},
	}
	known := pairs{}
	known.learn(rows, running, false)
	if known["a"].PID != 2 || known["b"].PID != 1 {
		t.Errorf("got %+v", known)
	}
}

func TestStudiosCommandLinesAreRead(t *testing.T) {
	for want, args := range map[launchLine][]string{
		{target: place.Target{PlaceID: "5"}}:              {"--task", "EditPlace", "--placeId", "5", "--universeId", "6"},
		{target: place.Target{PlaceFile: `C:\a b.RBXLX`}}: {"--task", "EditFile", "--localPlaceFile", `C:\a b.RBXLX`},
		{target: place.Target{PlaceFile: "/a/b.rbxl"}}:    {"/a/b.rbxl"},
		{playtest: place.Client, parentPID: 42}:           {"-task", "StartClient", "-placeId", "0", "-parentPid", "42"},
		{}:                                                {"-placeId"},
	} {
		if got := parseLaunch(append([]string{"RobloxStudio"}, args...)); got != want {
			t.Errorf("%q: got %+v", args, got)
		}
	}
}

func TestClientsAreNamedAsPeopleKnowThem(t *testing.T) {
	for want, client := range map[string]process.Info{
		"Cursor":     {Name: "Cursor Helper (Plugin)"},
		"VS Code":    {Name: "Code.exe"},
		"Claude":     {Name: "node.exe", Args: []string{"node", `C:\npm\@anthropic-ai\claude-code\cli.js`}},
		"Gemini CLI": {Name: "node", Args: []string{"node", "/usr/local/bin/gemini"}},
		"node":       {Name: "node", Args: []string{"node", "/home/claude/server.js"}},
		"MyAgent":    {Name: "MyAgent.exe"},
	} {
		if got := clientName(client); got != want {
			t.Errorf("%+v: got %q, want %q", client, got, want)
		}
	}
}
