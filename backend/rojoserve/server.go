package rojoserve

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/toolchain"
	"studio-sidecar/platform/process"
	"studio-sidecar/platform/proctree"
)

const (
	// startLimit leaves Foreman or Aftman time to download Rojo.
	startLimit = 2 * time.Minute
	stopLimit  = 5 * time.Second
	pollEvery  = 25 * time.Millisecond
	logShown   = 2000
)

// server is a rojo serve that we started.
type server struct {
	pid          int
	address, log string
	end          func()
	exited       chan struct{}
}

func (r *server) alive() bool {
	select {
	case <-r.exited:
		return false
	default:
		return true
	}
}

func (r *server) lastWords() string {
	log, _ := os.ReadFile(r.log)
	return strings.TrimSpace(strings.ToValidUTF8(string(log[max(len(log)-logShown, 0):]), ""))
}

func (s *Service) start(ctx context.Context, call *catalog.Call, p *project.Project, file project.RojoFile) error {
	switch status := s.Status(ctx, p, file); status.State {
	case Running, External:
		return nil
	case PortTaken:
		return problem.Refuse("port_taken", "%s", status.Note).WithFix("Stop that program, or give %s another servePort.", status.File)
	default:
	}
	started, err := s.launch(ctx, call.Caller.Path, p, file)
	if err != nil {
		return err
	}
	call.Report(catalog.Progress{Text: "Waiting for Rojo to listen"})
	waiting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		if found, _ := probe(waiting, started.address); found.ServerVersion != "" {
			return nil
		}
		select {
		case <-time.After(pollEvery):
		case <-started.exited:
			return problem.New("rojo_failed", "rojo serve exited at once. It said: %s", started.lastWords()).WithFix("Correct that, then start it again.")
		case <-waiting.Done():
			s.stop(file.Path)
			return problem.New("rojo_failed", "rojo serve did not come to listen at %s, and was stopped. It said: %s", started.address, started.lastWords()).
				WithFix("Run rojo serve in a terminal to see what it waits for.")
		}
	}
}

func (s *Service) launch(ctx context.Context, callerPath string, p *project.Project, file project.RojoFile) (*server, error) {
	words := slices.Concat(p.RojoCommand(), []string{"serve", file.Path, "--port", strconv.Itoa(file.ServePort())}, file.ServeArgs)
	command, err := toolchain.Command(p.Dir, callerPath, words)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(s.dir.Path("rojo-" + fileswap.Sum([]byte(file.Path))[:8] + ".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	started := &server{address: addressOf(file), log: log.Name(), exited: make(chan struct{})}
	if started.end, err = proctree.Start(command); err != nil {
		return nil, problem.New("rojo_failed", "%s cannot be started: %v.", command.Path, err).WithFix("Install Rojo again.")
	}
	started.pid = command.Process.Pid
	if info, found := process.Find(ctx, started.pid); found {
		// The record only serves to clear up after a crash.
		_ = s.started.Put(file.Path, orphan{info.PID, info.StartedAt})
	}
	s.servers.Store(file.Path, started)
	go func() {
		_ = command.Wait()
		started.end()
		_ = s.started.Delete(file.Path)
		close(started.exited)
		s.bus.Publish(projects.Topic, nil)
	}()
	return started, nil
}

// stop ends our server for a project file, if there is one, and waits until its port is free.
func (s *Service) stop(path string) {
	running := s.server(path)
	if running == nil {
		return
	}
	wasAlive := running.alive()
	running.end()
	<-running.exited
	s.servers.Delete(path)
	// Behind a shim, Rojo may go a moment after the process that we waited for.
	for end := time.Now().Add(stopLimit); wasAlive && time.Now().Before(end); time.Sleep(pollEvery) {
		if _, listening := probe(context.Background(), running.address); !listening {
			return
		}
	}
}

func (s *Service) server(path string) *server {
	stored, _ := s.servers.Load(path)
	running, _ := stored.(*server)
	return running
}

// orphan identifies a server of a hub that may crash.
type orphan struct {
	PID       int       `json:"pid"`
	StartedAt time.Time `json:"startedAt"`
}

func (s *Service) endOrphans() error {
	var paths []string
	err := s.started.Each("", func(path string, left orphan) error {
		if now, found := process.Find(context.Background(), left.PID); found && now.StartedAt.Equal(left.StartedAt) {
			proctree.EndOrphan(left.PID)
		}
		paths = append(paths, path)
		return nil
	})
	for i := 0; i < len(paths) && err == nil; i++ {
		err = s.started.Delete(paths[i])
	}
	return err
}
