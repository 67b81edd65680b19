package inventory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"studio-sidecar/backend/install"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/process"
)

// mostPairs is far more windows than are ever open. Past it, the pairs of closed ones are dropped.
const mostPairs = 256

// Look asks StudioMCP and the system. If StudioMCP gives no list, the overview says why and shows the processes.
func (s *Service) Look(ctx context.Context) (Overview, error) {
	attached, listErr := s.Link.List(ctx)
	overview, err := s.Around(ctx, attached)
	if listErr != nil {
		overview.ListProblem = problem.From(listErr)
	}
	return overview, err
}

// Glance is Look without waiting, starting a stub or running Luau. It knows less of each place.
func (s *Service) Glance(ctx context.Context) (Overview, error) {
	var attached []place.Studio
	if s.Link.StubPID() != 0 {
		// The list only helps to recognise the broker here.
		attached, _ = s.Link.Peek(ctx)
	}
	return s.survey(ctx, attached, func(running []studioProcess, _ bool) []Window { return pairs{}.windows(attached, running) })
}

// Around adds the system's view to a list that has just been read.
func (s *Service) Around(ctx context.Context, attached []place.Studio) (Overview, error) {
	return s.survey(ctx, attached, func(running []studioProcess, complete bool) []Window {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.known == nil {
			s.known = pairs{}
		}
		if len(s.known) > mostPairs {
			maps.DeleteFunc(s.known, func(_ string, p process.Info) bool { return !process.Running(ctx, p) })
		}
		s.known.learn(attached, running, complete)
		return s.known.windows(attached, running)
	})
}

func (s *Service) survey(ctx context.Context, attached []place.Studio, match func([]studioProcess, bool) []Window) (Overview, error) {
	studios, stubs, err := install.Running(ctx)
	if err != nil {
		return Overview{}, err
	}
	// Without the table of connections the broker is unknown, which every reader allows for.
	users, _ := process.UsersOfPort(ctx, install.BrokerPort())
	v := view{users: users, ownStub: s.Link.StubPID(), studios: studios, stubs: stubs}
	v.addOwnStub(ctx)

	overview := Overview{BrokerPort: install.BrokerPort()}
	overview.BrokerPID, overview.PortOwner = v.portHolder(ctx, len(attached) > 0)
	overview.MCPProcesses = v.describeStubs(ctx, overview.BrokerPID)
	overview.Studios = match(v.describeStudios(overview.BrokerPID != 0), v.recognisesEveryCaller(overview.BrokerPID))
	return overview, nil
}

// view is one look at the system.
type view struct {
	users          process.PortUsers
	ownStub        int
	studios, stubs []process.Info
}

func (v *view) isOwn(ctx context.Context, p process.Info) bool {
	return p.PID == v.ownStub || descendsFrom(ctx, p, v.ownStub)
}

// runsOurCommand recognises another client's copy of a configured stub command.
func (v *view) runsOurCommand(ctx context.Context, p process.Info) bool {
	own, found := process.Find(ctx, v.ownStub)
	return found && own.Path == p.Path && len(own.Args) > 1 && len(p.Args) > 1 && own.Args[1] == p.Args[1]
}

// addOwnStub covers a configured command, which may run StudioMCP under any name or out of our sight.
func (v *view) addOwnStub(ctx context.Context) {
	own, found := process.Find(ctx, v.ownStub)
	if found && !slices.ContainsFunc(v.stubs, func(p process.Info) bool { return v.isOwn(ctx, p) }) {
		v.stubs = append(v.stubs, own)
	}
}

// portHolder says who listens: the broker, another program, or neither when that is not known.
func (v *view) portHolder(ctx context.Context, studiosAttached bool) (broker int, stranger *Program) {
	if len(v.users.Listeners) != 1 {
		return 0, nil
	}
	pid := v.users.Listeners[0]
	holder, found := process.Find(ctx, pid)
	switch {
	case holder.Name == "wineserver" || holder.Name == "wineserver64":
		return 0, nil // It holds the sockets of every program under Wine.
	case studiosAttached, found && (install.IsStub(holder.Name) || v.isOwn(ctx, holder) || v.runsOurCommand(ctx, holder)):
		return pid, nil
	default:
		return 0, &Program{PID: pid, Name: cmp.Or(holder.Name, "another program")}
	}
}

func (v *view) describeStubs(ctx context.Context, broker int) []Stub {
	stubs := []Stub{}
	for _, p := range v.stubs {
		stub := Stub{PID: p.PID, Role: RoleStub, StartedAt: p.StartedAt, ExecutablePath: p.Path, MemoryBytes: p.Memory, process: p}
		switch broker {
		case 0:
			stub.Role = RoleUnknown
		case p.PID:
			stub.Role = RoleBroker
		}
		if stub.Own = v.isOwn(ctx, p); stub.Own {
			stub.Client = "Studio Sidecar"
		} else {
			owner := ownerOf(ctx, p)
			stub.Client, stub.Orphaned = owner.client, owner.orphaned
		}
		// Roblox's own stubs all use the default port. On another, one must be seen to be ours.
		onOurPort := install.BrokerPort() == install.DefaultPort || slices.Contains(v.users.Callers, p.PID)
		stub.Spare = stub.Role == RoleStub && !stub.Own && onOurPort && !underWine(p) && !p.StartedAt.IsZero()
		stubs = append(stubs, stub)
	}
	return stubs
}

func (v *view) describeStudios(connectionsKnown bool) []studioProcess {
	titles := process.WindowTitles()
	running := make([]studioProcess, len(v.studios))
	for i, p := range v.studios {
		running[i] = studioProcess{
			Info: p, launchLine: parseLaunch(p.Args), title: mainTitle(titles[p.PID]),
			offline: connectionsKnown && !underWine(p) && !slices.Contains(v.users.Callers, p.PID),
		}
	}
	return running
}

func (v *view) recognisesEveryCaller(broker int) bool {
	return !slices.ContainsFunc(v.users.Callers, func(pid int) bool {
		hasPID := func(p process.Info) bool { return p.PID == pid }
		return pid != broker && !slices.ContainsFunc(v.studios, hasPID) && !slices.ContainsFunc(v.stubs, hasPID)
	})
}
