// Package rojoserve starts and stops rojo serve, and notices one that somebody else started.
package rojoserve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
)

// State is what a project file's server is doing.
type State string

// Running is ours, and External is the project's but someone else's. Exited is ours, ended by itself.
const (
	Stopped   State = "stopped"
	Running   State = "running"
	External  State = "external"
	Exited    State = "exited"
	PortTaken State = "port-taken"
)

// Status describes the server of one project file.
type Status struct {
	File    string `json:"file"`
	State   State  `json:"state"`
	Address string `json:"address"`
	Version string `json:"version,omitempty"`
	PID     int    `json:"pid,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Serving reports whether Studio's plugin could connect.
func (s Status) Serving() bool { return s.State == Running || s.State == External }

// Input says what to do, and to which of a project's servers.
type Input struct {
	projects.Ref
	Action      string `json:"action" enum:"status,start,stop,restart"`
	ProjectFile string `json:"projectFile,omitempty" jsonschema:"One Rojo project file. Default: all of the project's."`
}

// Output is the servers afterwards.
type Output struct {
	Servers []Status `json:"servers"`
}

// Service offers roblox_rojo.
type Service struct {
	projects *projects.Service
	dir      statedir.Dir
	bus      *events.Bus
	started  store.Table[orphan]

	// changing makes starts and stops take turns. servers holds a *server for each project file's path.
	changing sync.Mutex
	servers  sync.Map
}

// Open ends any server that a crashed hub left behind.
func Open(db *store.DB, dir statedir.Dir, known *projects.Service, bus *events.Bus) (*Service, error) {
	s := &Service{projects: known, dir: dir, bus: bus, started: store.NewTable[orphan](db, "rojo-servers")}
	return s, s.endOrphans()
}

// Run stops our servers when the hub ends.
func (s *Service) Run(ctx context.Context) {
	<-ctx.Done()
	for path := range s.servers.Range {
		s.stop(fmt.Sprint(path))
	}
}

// Busy keeps the hub, and so its servers, alive.
func (s *Service) Busy() bool {
	for _, stored := range s.servers.Range {
		if running, ok := stored.(*server); ok && running.alive() {
			return true
		}
	}
	return false
}

// Status asks the file's port who is there.
func (s *Service) Status(ctx context.Context, p *project.Project, file project.RojoFile) Status {
	status := Status{File: p.Shown(file.Path), State: Stopped, Address: addressOf(file)}
	ours := s.server(file.Path)
	if ours != nil && ours.alive() {
		status.State, status.Address, status.PID = Running, ours.address, ours.pid
	}
	found, listening := probe(ctx, status.Address)
	status.Version = found.ServerVersion
	switch {
	case status.State == Running:
	case !listening && ours != nil:
		status.State, status.Note = Exited, "It exited by itself. It said: "+ours.lastWords()
	case !listening:
	case found.ServerVersion == "":
		status.State, status.Note = PortTaken, "A program that is not Rojo listens at "+status.Address+"."
	case file.Content != nil && found.ProjectName != file.Content.Name:
		status.State, status.Note = PortTaken, fmt.Sprintf("Rojo serves another project, %q, at %s.", found.ProjectName, status.Address)
	default:
		status.State = External
		if other := s.oursAt(status.Address); other != "" {
			status.State, status.Note = PortTaken, fmt.Sprintf("Rojo serves %s at %s.", other, status.Address)
		}
	}
	return status
}

// oursAt tells two clones apart, which have the same project name.
func (s *Service) oursAt(address string) string {
	for path, stored := range s.servers.Range {
		if running, ok := stored.(*server); ok && running.alive() && running.address == address {
			return fmt.Sprint(path)
		}
	}
	return ""
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_rojo", Title: "Control rojo serve", Reach: catalog.Searchable, Effect: catalog.Write,
		Description: "Start, stop, restart or look at the project's rojo serve. A server that someone else started is used, and never stopped. " +
			"The person connects Studio to it with the Rojo plugin.",
		Keywords: "server sync live rokit aftman foreman port",
	}, s.plan)}
}

func (s *Service) plan(_ context.Context, call *catalog.Call, in Input) (plan catalog.Plan[Output], err error) {
	p, err := s.projects.Of(call, in.Ref)
	if err != nil {
		return plan, err
	}
	files := slices.DeleteFunc(slices.Clone(p.Rojo), func(file project.RojoFile) bool { return in.ProjectFile != "" && file.Path != p.Path(in.ProjectFile) })
	if len(files) == 0 {
		return plan, problem.Refuse("no_project_file", "%s lists no Rojo project file %s.", p.Path(project.ConfigFile), in.ProjectFile).
			WithFix(`Add it there under "rojo".`)
	}
	for _, file := range files {
		plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: "Project file", Value: file.Path})
		if err := s.mayStart(p, file); err != nil && strings.HasSuffix(in.Action, "start") {
			return plan, err
		}
	}
	plan.Preview.Summary = "rojo serve: " + in.Action
	if in.Action == "status" {
		plan.Effect = catalog.Read
	}
	plan.Run = func(ctx context.Context) (out Output, err error) {
		for _, file := range files {
			if err := s.act(ctx, call, in.Action, p, file); err != nil {
				return out, err
			}
			out.Servers = append(out.Servers, s.Status(ctx, p, file))
		}
		return out, nil
	}
	return plan, nil
}

func (s *Service) mayStart(p *project.Project, file project.RojoFile) error {
	if file.Err == nil && p.ChoosesRojo(file) {
		return s.projects.Trust(p)
	}
	return file.Err
}

func (s *Service) act(ctx context.Context, call *catalog.Call, action string, p *project.Project, file project.RojoFile) error {
	if action == "status" {
		return nil
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	defer s.bus.Publish(projects.Topic, nil)
	if action != "start" {
		if status := s.Status(ctx, p, file); status.State == External {
			return problem.Refuse("not_ours", "The Rojo server at %s was not started by Studio Sidecar, so it is left running.", status.Address).
				WithFix("Stop it where it was started.")
		}
		s.stop(file.Path)
	}
	if action == "stop" {
		return nil
	}
	if err := s.mayStart(p, file); err != nil {
		return err
	}
	return s.start(ctx, call, p, file)
}
