package opening

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/launch"
	"studio-sidecar/platform/process"
)

const (
	// loadTime is how long a Studio that was started for a place is taken to be still loading it.
	loadTime = 3 * time.Minute
	// lookTime is what one look at a place that is already open may take, however short the wait.
	lookTime = 10 * time.Second
	// bundleTime is how long macOS may take to start a process for an app.
	bundleTime = 10 * time.Second
	lookGap    = 200 * time.Millisecond

	attachNote = "Studio has not attached yet. Call again to go on waiting. If the place has loaded, have the person open " +
		"Studio's Assistant panel, or run roblox_doctor."
)

// launched is a program that we started for a place. It may be a launcher, with another name than Studio's.
type launched struct {
	target place.Target
	pid    int
	at     time.Time
}

func isStartedFor(started place.Target, r request) bool {
	return place.Studio{PlaceID: started.PlaceID, File: started.PlaceFile}.Matches(r.target())
}

func has(open place.Studio, r request) bool { return !open.TestWindow && open.Matches(r.target()) }

// findOpen looks for a Studio that has the place open, or is opening it.
func (s *Service) findOpen(ctx context.Context, r request) (open Output, found bool, err error) {
	// With no list, the processes still show much, and await says what is wrong.
	attached, _ := s.Link.List(ctx)
	overview, err := s.Inventory.Around(ctx, attached)
	if err != nil {
		return open, false, err
	}
	for _, w := range overview.Studios {
		switch {
		case w.TestWindow:
		case w.Attached && has(w.Studio(), r) && !s.Link.IsGhost(ctx, w.StudioID):
			return Output{PID: w.PID, AlreadyOpen: true}, true, nil
		case w.PID != 0 && isStartedFor(w.StartedWith, r) && mayHaveItsFirstPlace(w):
			open, found = Output{PID: w.PID, AlreadyOpen: true}, true
		}
	}
	if pid := s.launcherOf(ctx, r, overview); !found && pid != 0 {
		return Output{PID: pid, AlreadyOpen: true}, true, nil
	}
	return open, found, nil
}

// mayHaveItsFirstPlace reports whether nothing shows that a Studio has closed the place that it was started with.
func mayHaveItsFirstPlace(w inventory.Window) bool {
	loading := time.Since(w.StartedAt) < loadTime
	switch w.State {
	case inventory.StateNotAttached:
		return loading || w.WindowTitle != "Roblox Studio"
	case inventory.StateEdit, inventory.StatePlay:
		// Older lists give no file, so a local place is known by its name.
		return w.PlaceFile == "" && w.StartedWith.PlaceFile != "" && w.StudioName == filepath.Base(w.StartedWith.PlaceFile)
	default:
		return loading
	}
}

// launcherOf returns the pid of a program that we have just started for the place, and that is not itself a Studio.
func (s *Service) launcherOf(ctx context.Context, r request, overview inventory.Overview) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.launches = slices.DeleteFunc(s.launches, func(l launched) bool {
		isStudio := slices.ContainsFunc(overview.Studios, func(w inventory.Window) bool { return w.PID == l.pid })
		return isStudio || time.Since(l.at) > loadTime || !process.Exists(ctx, l.pid)
	})
	for _, l := range s.launches {
		if isStartedFor(l.target, r) {
			return l.pid
		}
	}
	return 0
}

func (s *Service) startUnlessOpen(ctx context.Context, r request, command launch.Command) (Output, error) {
	s.launching.Lock()
	defer s.launching.Unlock()
	// The person may have opened it while they decided.
	if open, found, err := s.findOpen(ctx, r); found || err != nil {
		return open, err
	}
	// A Studio that loads its place before there is a broker may never attach. If no stub starts, await says why.
	_ = s.Link.Start(ctx)
	if ctx.Err() != nil {
		return Output{}, problem.Refuse("cancelled", "The call was cancelled before Studio was started.")
	}
	pid, err := launch.Detached(command)
	if err != nil {
		return Output{}, problem.New("launch_failed", "Studio did not start: %v.", err).WithFix("Check that the program exists and may be run.")
	}
	if pid == 0 {
		pid = awaitProcess(ctx, r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.launches = append(s.launches, launched{target: r.target(), pid: pid, at: time.Now()})
	return Output{PID: pid, CommandLine: commandLine(command)}, nil
}

// awaitProcess finds the Studio that macOS has started for us, by its arguments.
func awaitProcess(ctx context.Context, r request) int {
	ctx, cancel := context.WithTimeout(ctx, bundleTime)
	defer cancel()
	for {
		studios, _, _ := install.Running(ctx)
		for _, p := range slices.Backward(studios) {
			if time.Since(p.StartedAt) < bundleTime && isStartedFor(inventory.StartedWith(p.Args), r) {
				return p.PID
			}
		}
		if !rest(ctx) {
			return 0
		}
	}
}

// await waits until Luau answers from the place. Running out of time is no failure: Studio goes on loading.
func (s *Service) await(ctx context.Context, call *catalog.Call, r request, out Output) (Output, error) {
	call.Report(catalog.Progress{Text: "Waiting for Studio to load " + r.Label()})
	start := time.Now()
	limit := r.wait
	if out.AlreadyOpen {
		limit = max(limit, lookTime)
	}
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out.Note = attachNote
	var attached []place.Studio
	for waiting.Err() == nil {
		listed, err := s.Link.List(waiting)
		if err != nil && waiting.Err() == nil {
			out.Note = "Studio cannot be reached: " + err.Error()
			break
		}
		if err == nil {
			attached = listed
		}
		// A program that we started may be a launcher, which exits before Studio appears.
		closed := out.AlreadyOpen && out.PID != 0 && !process.Exists(ctx, out.PID)
		if s.confirm(waiting, r, listed, &out) || closed || time.Since(start) >= r.wait || !rest(waiting) {
			break
		}
	}
	out.WaitedMs = time.Since(start).Milliseconds()
	s.describe(context.WithoutCancel(ctx), attached, &out)
	return out, nil
}

func (s *Service) confirm(ctx context.Context, r request, attached []place.Studio, out *Output) bool {
	// The last to attach comes first, because an earlier copy may be the ghost of a closed Studio.
	for _, open := range slices.Backward(attached) {
		if !has(open, r) {
			continue
		}
		out.Note = "Studio has attached, but does not run Luau in the place yet. Call again to go on waiting."
		if _, err := s.Link.Verify(ctx, open); err == nil {
			out.Connected, out.StudioID, out.StudioName, out.Note = true, open.StudioID, open.Name, ""
			return true
		}
	}
	return false
}

// describe adds what the system knows. Studio restarts itself to update, so its pid can have changed.
func (s *Service) describe(ctx context.Context, attached []place.Studio, out *Output) {
	overview, _ := s.Inventory.Around(ctx, attached)
	for _, w := range overview.Studios {
		if out.Connected && w.StudioID == out.StudioID && w.PID != 0 {
			out.PID = w.PID
		}
	}
	for _, w := range overview.Studios {
		if w.PID == out.PID {
			out.WindowTitle = w.WindowTitle
		}
	}
	if out.Note == attachNote && out.PID != 0 && !process.Exists(ctx, out.PID) {
		out.Note = "That process has exited, and no Studio has the place open. Call again; if Studio is updating, give it a minute first."
	}
}

func rest(ctx context.Context) bool {
	select {
	case <-time.After(lookGap):
		return true
	case <-ctx.Done():
		return false
	}
}
