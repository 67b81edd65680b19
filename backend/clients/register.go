package clients

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
)

// Add registers or repairs, and then starts what it wrote.
func (s *Service) Add(ctx context.Context, call *catalog.Call, in AddInput) (Report, error) {
	v, err := s.view(call.Caller, in.From)
	if err != nil {
		return Report{}, err
	}
	if err := v.checkProgram(); err != nil {
		return Report{}, err
	}
	chosen, err := s.choose(v, call.Caller, in.Request, func(status Status, file FileStatus) bool {
		if in.Alone && file.BuiltIn {
			return true
		}
		// Changing the route of every client is no reason to register with more of them.
		if in.ID == "" && (status.State == NotInstalled || in.Alone && !status.BuiltIn) {
			return false
		}
		return file.Scope == ScopeUser || file.Scope == ScopeOptional && file.State == NeedsRepair
	})
	if err != nil {
		return Report{}, err
	}
	report := Report{DryRun: in.DryRun, Results: []Result{}}
	for _, one := range chosen {
		j := job{client: one.client, request: in.Request, call: call, machine: v.Machine, key: in.Key, action: Added}
		for _, file := range one.files {
			j.parts = append(j.parts, part{file.target, adding(v.Machine, in.Alone)})
			if file.State == NeedsRepair && !file.Original {
				j.action = Repaired
			}
		}
		result, edits := s.perform(ctx, j)
		if result.Problem != nil && strings.HasPrefix(result.Problem.Code, "config_") {
			result.Snippet = one.client.snippet(v.Machine)
		} else if result.Problem == nil && !in.DryRun {
			s.check(ctx, &result, edits)
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

// check starts each distinct command that the edits leave in place.
func (s *Service) check(ctx context.Context, result *Result, edits []*edit) {
	var checked []Launch
	for _, made := range edits {
		entry, _ := made.servers[EntryName].(textedit.Table)
		started := made.before.client.launch(entry)
		if slices.ContainsFunc(checked, func(earlier Launch) bool { return same(earlier, started) }) {
			continue
		}
		checked = append(checked, started)
		if slices.ContainsFunc(started.Line[1:], isPlaceholder) {
			result.note("The entry was not started here, because only " + result.Name + " can fill in its arguments.")
			continue
		}
		var err error
		if result.Tools, err = s.options.Handshake(ctx, started); err != nil {
			result.Problem = problem.From(err)
			return
		}
	}
}

// Remove takes our entry out.
func (s *Service) Remove(ctx context.Context, call *catalog.Call, in Request) (Report, error) {
	v, err := s.view(call.Caller, in.From)
	if err != nil {
		return Report{}, err
	}
	chosen, err := s.choose(v, call.Caller, in, func(_ Status, file FileStatus) bool {
		if file.Scope == ScopeUser && (in.ID != "" || file.State == Unreadable) {
			return true
		}
		return file.Scope != ScopeProject && (file.State == Registered || file.State == NeedsRepair)
	})
	if err != nil {
		return Report{}, err
	}
	report := Report{DryRun: in.DryRun, Results: []Result{}}
	for _, one := range chosen {
		j := job{client: one.client, request: in, call: call, machine: v.Machine, action: Removed}
		for _, file := range one.files {
			j.parts = append(j.parts, part{file.target, removing})
		}
		result, _ := s.perform(ctx, j)
		report.Results = append(report.Results, result)
	}
	return report, nil
}

// choice is a client and those of its files that a request means.
type choice struct {
	client client
	files  []FileStatus
}

// choose resolves a request. Usual picks the files when the request names none.
func (s *Service) choose(v view, caller catalog.Caller, in Request, usual func(Status, FileStatus) bool) ([]choice, error) {
	rows, err := selectClients(in.ID)
	if err != nil {
		return nil, err
	}
	if in.ID == "" && (in.File != "" || in.Project != "") {
		return nil, problem.Refuse("bad_arguments", "A file or a project belongs to one client.").WithFix("Name the client.")
	}
	var chosen, last []choice
	for _, c := range rows {
		status, err := s.status(v, c)
		if err != nil {
			return nil, err
		}
		var files []FileStatus
		switch {
		case in.Project != "":
			files, err = c.projectFiles(v.Machine, caller, in.Project)
		case in.File != "":
			files, err = namedFiles(status, in.File)
		default:
			files = slices.DeleteFunc(slices.Clone(status.Files), func(file FileStatus) bool { return !usual(status, file) })
		}
		switch {
		case err != nil:
			return nil, err
		case len(files) > 0 && c.overwrites != nil:
			// It may have to be waited for, and the others need not wait with it.
			last = append(last, choice{c, files})
		case len(files) > 0:
			chosen = append(chosen, choice{c, files})
		}
	}
	return append(chosen, last...), nil
}

func (c client) projectFiles(m Machine, caller catalog.Caller, typed string) ([]FileStatus, error) {
	if c.projectFile == "" {
		return nil, problem.Refuse("no_project_file", "%s reads no file in a project.", c.name).WithFix("Register it without a project.")
	}
	folder, err := caller.Abs(typed)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, problem.Refuse("bad_path", "%s is not a folder.", folder).WithFix("Give the project's top folder.")
	}
	file := target{Path: filepath.Join(folder, filepath.FromSlash(c.projectFile)), Label: "Project " + filepath.Base(folder), Scope: ScopeProject}
	return []FileStatus{c.inspectFile(m, file, false)}, nil
}

func namedFiles(status Status, typed string) ([]FileStatus, error) {
	var known []string
	for _, file := range status.Files {
		if file.ID == typed || strings.EqualFold(file.Label, typed) || strings.EqualFold(file.Label, "Profile "+typed) {
			return []FileStatus{file}, nil
		}
		known = append(known, strings.TrimSuffix(file.ID+" ("+file.Label+")", " ()"))
	}
	return nil, problem.Refuse("unknown_file", "%q is not one of %s's files.", typed, status.Name).WithFix("Choose one of: %s.", strings.Join(known, "; "))
}
