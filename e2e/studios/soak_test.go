//go:build linux

package studios_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/problem"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

const (
	soakClients = 10
	// Each write leaves one folder, named for itself, so one that ran twice or elsewhere shows.
	soakWrite = `local mark = Instance.new("Folder") mark.Name = %q mark.Parent = game.ServerStorage task.wait() return game.PlaceId`
	soakMarks = `local names = {} for _, mark in game.ServerStorage:GetChildren() do table.insert(names, mark.Name) end return table.concat(names, " ")`
)

// soak is ten clients writing to three Studios while what connects them is killed.
type soak struct {
	t       *testing.T
	w       *harness.World
	roblox  *harness.Installation
	studios map[int]*harness.Studio

	mu       sync.Mutex
	outcomes map[string]problem.Outcome
	applied  int
}

func numberFromEnv(t *testing.T, name, otherwise string) int {
	number, err := strconv.Atoi(cmp.Or(os.Getenv(name), otherwise))
	harness.Check(t, err)
	return number
}

// SOAK_SEED picks the order of kills and writes, and SOAK_KILLS how long it goes on.
func TestSoak(t *testing.T) {
	seed, kills := uint64(numberFromEnv(t, "SOAK_SEED", "1")), numberFromEnv(t, "SOAK_KILLS", "12")
	w, roblox := installed(t, "latency=5ms", "takeover=100ms", "redial=50ms", "warm-up=100ms", "calls=concurrent", "stdout=stray")
	w.AutoStart = true
	s := &soak{t: t, w: w, roblox: roblox, studios: map[int]*harness.Studio{}, outcomes: map[string]problem.Outcome{}}
	places := []int{obby, tycoon, 3003}
	others := []*harness.Process{roblox.ClientStub()}
	for _, placeID := range places {
		s.studios[placeID] = roblox.Open(placeID)
	}
	w.Autonomous()

	stop := make(chan struct{})
	var agents []*harness.Agent
	var writing sync.WaitGroup
	for client := range soakClients {
		agent := w.Agent()
		agents = append(agents, agent)
		writing.Go(func() { s.keepWriting(agent, client, rand.New(rand.NewPCG(seed, uint64(client))), places, stop) })
	}
	stopWriting := sync.OnceFunc(func() {
		close(stop)
		writing.Wait()
	})
	defer stopWriting()

	random := rand.New(rand.NewPCG(seed, soakClients))
	victims := []string{"hub", "our stub", "broker", "other stubs"}
	for kill := range kills {
		if kill%len(victims) == 0 {
			random.Shuffle(len(victims), func(i, j int) { victims[i], victims[j] = victims[j], victims[i] })
		}
		s.awaitWrites(1 + random.IntN(2*soakClients))
		s.kill(victims[kill%len(victims)])
		others = append(others, roblox.ClientStub())
	}
	s.awaitWrites(soakClients)
	stopWriting()
	s.checkMarks()

	for _, agent := range agents {
		works(t, agent, obby)
		harness.Check(t, agent.Session.Close())
	}
	for _, stub := range others {
		stub.Kill()
	}
	w.MustCLI("quit")
	harness.Eventually(t, "only the Studios are left", func() bool { return len(s.running()) == len(places) })
	for _, studio := range s.studios {
		equal(t, "Studio runs", studio.Running(), true)
	}
}

func (s *soak) keepWriting(agent *harness.Agent, client int, random *rand.Rand, places []int, stop <-chan struct{}) {
	for n := 0; !s.t.Failed(); n++ {
		select {
		case <-stop:
			return
		case <-time.After(time.Duration(random.IntN(40)) * time.Millisecond):
		}
		placeID := places[random.IntN(len(places))]
		mark := fmt.Sprintf("%d/%d/%d", placeID, client, n)
		ctx, cancel := context.WithTimeout(s.t.Context(), harness.Patience)
		reply, err := agent.Try(ctx, "roblox_luau_safe", args{"placeId": placeID, "code": fmt.Sprintf(soakWrite, mark)})
		cancel()
		if err != nil {
			s.t.Errorf("the write %s hung, or cost the client its connection: %v", mark, err)
			return
		}
		s.mu.Lock()
		if s.outcomes[mark] = cmp.Or(reply.Problem().Outcome, problem.Applied); s.outcomes[mark] == problem.Applied {
			s.applied++
		}
		s.mu.Unlock()
	}
}

// awaitWrites shows that the clients have recovered from the last kill.
func (s *soak) awaitWrites(more int) {
	applied := func() int {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.applied
	}
	goal := applied() + more
	harness.Eventually(s.t, "writes land again", func() bool { return applied() >= goal })
}

// running lists the programs of this world, by the state folder that they were started with.
func (s *soak) running() (ours []process.Info) {
	all, err := process.List(s.t.Context(), func(name string) bool {
		return install.IsStub(name) || install.IsStudio(name) || name == "studio-sidecar"
	})
	harness.Check(s.t, err)
	for _, p := range all {
		if process.Getenv(s.t.Context(), p.PID, "STUDIO_SIDECAR_HOME") == string(s.w.State) {
			ours = append(ours, p)
		}
	}
	return ours
}

func (s *soak) kill(victim string) {
	hub, _ := hubclient.Running(s.w.State)
	users, err := process.UsersOfPort(s.t.Context(), s.w.Port)
	harness.Check(s.t, err)
	for _, p := range s.running() {
		isStub := install.IsStub(p.Name)
		chosen := map[string]bool{
			"hub":         p.PID == hub.PID,
			"our stub":    isStub && p.ParentPID == hub.PID,
			"broker":      isStub && slices.Contains(users.Listeners, p.PID),
			"other stubs": isStub && p.ParentPID != hub.PID,
		}
		if chosen[victim] {
			_ = process.End(s.t.Context(), p)
		}
	}
}

func (s *soak) checkMarks() {
	landed := map[string]int{}
	for placeID, studio := range s.studios {
		for mark := range strings.FieldsSeq(studio.Luau(soakMarks)) {
			landed[mark]++
			if !strings.HasPrefix(mark, strconv.Itoa(placeID)+"/") {
				s.t.Errorf("%s landed in place %d", mark, placeID)
			}
		}
	}
	tally := map[problem.Outcome]int{}
	for mark, outcome := range s.outcomes {
		tally[outcome]++
		allowed := map[problem.Outcome][]int{problem.Applied: {1}, problem.Indeterminate: {0, 1}, problem.Refused: {0}, problem.Failed: {0}}
		if !slices.Contains(allowed[outcome], landed[mark]) {
			s.t.Errorf("%s was reported as %s, and landed %d times", mark, outcome, landed[mark])
		}
	}
	s.t.Logf("%d writes: %v", len(s.outcomes), tally)
}
