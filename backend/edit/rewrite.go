package edit

import (
	"cmp"
	"slices"
	"strings"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/scripts"
)

const (
	statusCreated   = "created"
	statusWrote     = "wrote"
	statusUnchanged = "unchanged"

	// longestSource is the most that Studio's editor has been seen to take.
	longestSource = 6 << 20
	shortestHash  = 8
)

// rewrite is one script's text before and after.
type rewrite struct {
	path, name    string
	before, after string
	// route is empty for a script that is to be created, under parent.
	route     mirror.Route
	parent    paths.Path
	className string
	// onDisk says that before is the text of a file.
	onDisk bool
}

func (r rewrite) status() string {
	switch {
	case r.route == "" && !r.onDisk:
		return statusCreated
	case r.before == r.after:
		return statusUnchanged
	default:
		return statusWrote
	}
}

func (r rewrite) ops(handle int) []change.Op {
	set := change.Op{
		Kind: change.Set, At: &change.Ref{Route: change.Text(r.route)}, Aspect: change.Source,
		Value: r.hash(), Expect: luau.Hash([]byte(r.before)), Patch: change.Patch(r.before, r.after),
	}
	if r.route != "" {
		return []change.Op{set}
	}
	set.At = &change.Ref{Handle: handle}
	return []change.Op{{Kind: change.Make, Parent: &change.Ref{Path: r.parent}, Name: change.Named(r.name), ClassName: r.className, Unique: true, As: handle}, set}
}

func (s *Service) rewriteAll(index *paths.Index, wanted []Script) (rewrites []rewrite, _ error) {
	if len(wanted) == 0 {
		return nil, problem.Refuse("bad_arguments", "scripts is empty.")
	}
	for _, script := range wanted {
		r, err := s.locate(index, script)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(rewrites, func(earlier rewrite) bool { return earlier.path == r.path }) {
			return nil, problem.Refuse("bad_edit", "%s is named twice.", r.path).WithFix("Put all of its edits in one entry.")
		}
		if r.after, err = script.applyTo(r.before); err != nil {
			failure := *problem.From(err)
			failure.Cause = "Nothing was written. In " + r.path + ", " + failure.Cause
			return nil, &failure
		}
		rewrites = append(rewrites, r)
	}
	return rewrites, nil
}

// locate finds the script and its present text.
func (s *Service) locate(index *paths.Index, wanted Script) (rewrite, error) {
	script, err := index.Script(wanted.Path)
	if problem.Has(err, paths.CodeNotFound) {
		path, _ := paths.Parse(wanted.Path)
		if wanted.ClassName == "" || wanted.ExpectedHash != "" || len(path) == 0 {
			failure := problem.From(err)
			return rewrite{}, failure.WithFix("%s To create it, give className and no expectedHash.", failure.Fix)
		}
		return rewrite{path: path.String(), name: path[len(path)-1].Name, parent: path[:len(path)-1], className: wanted.ClassName}, nil
	} else if err != nil {
		return rewrite{}, err
	}
	r := rewrite{path: index.Text(script.Route), name: script.Route.Last().Name, route: script.Route}
	facts, err := s.History.Mirror.Facts(script)
	if err != nil {
		return r, err
	}
	if cmp.Or(wanted.ClassName, facts.ClassName) != facts.ClassName {
		return r, problem.Refuse("name_taken", "%s exists, and is a %s.", r.path, facts.ClassName).WithFix("Leave className out to edit it, or delete it first.")
	}
	r.before, err = scripts.Source(s.History.Mirror.Store, script, r.path)
	return r, err
}

func (s Script) applyTo(before string) (after string, err error) {
	hash := luau.Hash([]byte(before))
	// Ours is the first half of the SHA-256, so the whole one will do too.
	expected := strings.ToLower(strings.TrimSpace(s.ExpectedHash))
	expected = expected[:min(len(expected), len(hash))]
	switch {
	case expected != "" && (len(expected) < shortestHash || !strings.HasPrefix(hash, expected)):
		return "", problem.Refuse("stale_hash", "the text has changed since it was read: its hash is now %s.", hash).WithFix("Read it again.")
	case s.Source != nil && len(s.Edits) > 0, s.Source == nil && len(s.Edits) == 0 && s.ClassName == "":
		return "", problem.Refuse("bad_edit", "either source or edits must be given.")
	case s.Source != nil:
		after = *s.Source
	default:
		after, err = Apply(before, s.Edits)
	}
	if len(after) > longestSource {
		return "", problem.Refuse("too_large", "the text would have %d bytes, and Studio takes %d.", len(after), longestSource).WithFix("Split it into modules.")
	}
	return after, err
}
