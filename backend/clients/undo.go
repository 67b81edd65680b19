package clients

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
)

// Undo takes back the last change to a client or, when none is named, the last of all.
func (s *Service) Undo(ctx context.Context, call *catalog.Call, in Request) (Report, error) {
	prefix := ""
	if in.ID != "" {
		named, err := findClient(in.ID)
		if err != nil {
			return Report{}, err
		}
		prefix = named.id + " "
	}
	all, err := s.changes.All(prefix)
	if err != nil {
		return Report{}, err
	}
	if len(all) == 0 {
		return Report{}, problem.Refuse("nothing_to_undo", "There is no change to undo.")
	}
	last := slices.MaxFunc(all, func(a, b change) int { return a.Time.Compare(b.Time) })
	c, err := findClient(last.Client)
	if err != nil {
		return Report{}, err
	}
	v, err := s.view(call.Caller, in.From)
	if err != nil {
		return Report{}, err
	}
	j := job{client: c, request: in, call: call, machine: v.Machine, action: Undone, undoes: &last}
	for _, made := range slices.Backward(last.Steps) {
		j.parts = append(j.parts, part{made.Target, made.undoing})
	}
	result, _ := s.perform(ctx, j)
	return Report{DryRun: in.DryRun, Results: []Result{result}}, nil
}

// undoing restores the whole file if it is as we left it, and otherwise only the entries that we changed.
func (made step) undoing(file *config, known *registration) (*edit, error) {
	planned := &edit{before: file, registration: made.Known}
	if text, untouched := made.Reverse.apply(file.text); untouched {
		planned.after = content{text: text, exists: made.Backup != ""}
		restored, err := file.client.parse(file.target, planned.after)
		if err != nil {
			return nil, err
		}
		planned.servers = restored.servers
		return planned, nil
	}

	saved, err := file.client.read(target{Path: made.Backup, Under: file.Under})
	if err != nil {
		return nil, err
	}
	if made.Backup != "" && !saved.exists {
		return nil, problem.Refuse("backup_missing", "The backup %s is gone.", made.Backup).WithFix("Use Register or Remove instead.")
	}
	current, former := pick(file.servers, made.Names), pick(saved.servers, made.Names)
	if digest(fingerprint(current)) != made.Written && !same(current, former) {
		return nil, problem.Refuse("changed_since", "The entry in %s has been changed since, and undoing would lose that.", file.Path).
			WithFix("Use Register or Remove instead. The earlier file is %s.", cmp.Or(made.Backup, "empty"))
	}
	planned.servers = maps.Clone(file.servers)
	maps.DeleteFunc(planned.servers, func(name string, _ any) bool { return slices.Contains(made.Names, name) })
	for name := range former {
		planned.servers[name] = planned.withCurrentKeys(saved.entry(name), file.entry(name))
	}
	planned.after, err = known.rewrite(file, file.text, file.servers, planned.servers)
	return planned, err
}

// withCurrentKeys fills the gaps that a backup has in place of keys, or leaves those variables out.
func (e *edit) withCurrentKeys(former, current textedit.Table) textedit.Table {
	spelling := e.before.client.dialect
	variables, now := spelling.variables(former), spelling.variables(current)
	for name, value := range variables {
		if value != withheld {
			continue
		}
		if variables[name] = now[name]; now[name] == nil {
			delete(variables, name)
			e.note("%s is not put back in the file, because no backup holds a key.", name)
		}
	}
	spelling.setVariables(former, variables)
	return former
}
