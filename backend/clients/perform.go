package clients

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

// attempts is how often a file that keeps changing under us is read and written again.
const attempts = 5

// job is one change to one client.
type job struct {
	client  client
	parts   []part
	action  Action
	request Request
	call    *catalog.Call
	machine Machine
	// key is the person's answer to a key conflict.
	key string
	// undoes is the recorded change that this job takes back.
	undoes *change
}

// part is a job's work on one file.
type part struct {
	target target
	plan   planner
}

// subject names what the job changes: a client, or one of its less usual files.
func (j job) subject() string {
	if only := j.parts[0].target; len(j.parts) == 1 && only.Scope != ScopeUser && only.Label != "" {
		return j.client.name + " (" + only.Label + ")"
	}
	return j.client.name
}

func (r *Result) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// perform plans every file before it writes any, so that a refusal leaves the client as it was.
func (s *Service) perform(ctx context.Context, j job) (Result, []*edit) {
	result := Result{ID: j.client.id, Name: j.client.name, Action: Unchanged}
	edits, err := s.preview(j)
	if err == nil && !j.request.DryRun {
		if err = s.prepare(ctx, j, edits); err == nil {
			edits, err = s.writeAll(ctx, j)
		} else {
			edits = nil
		}
	}
	for _, made := range edits {
		if made.changesFile() {
			result.Action, result.Restart = j.action, j.client.restartAdvice()
			result.Files = append(result.Files, made.describe())
			result.note(made.notes...)
		}
		if after, err := j.client.parse(made.before.target, made.after); err == nil && after.ours {
			result.note(after.warnings(j.machine)...)
		}
	}
	if err != nil {
		result.Problem = problem.From(err)
	}
	result.Summary = result.summarise(j.subject(), j.request.DryRun)
	return result, edits
}

func (s *Service) preview(j job) (edits []*edit, err error) {
	for _, p := range j.parts {
		planned, err := s.plan(j.client, p)
		if err != nil {
			return nil, err
		}
		edits = append(edits, planned)
	}
	return edits, nil
}

func (s *Service) plan(c client, p part) (*edit, error) {
	file, err := c.read(p.target)
	if err != nil {
		return nil, err
	}
	var known *registration
	if stored, found, err := s.registrations.Get(registrationKey(c, p.target)); err != nil {
		return nil, err
	} else if found {
		known = &stored
	}
	planned, err := p.plan(file, known)
	if err != nil {
		return nil, err
	}
	planned.known = known
	if planned.changesFile() {
		return planned, errors.Join(checkWritable(file.Path), planned.verify())
	}
	return planned, nil
}

// prepare asks for whatever is needed from the person before anything is written.
func (s *Service) prepare(ctx context.Context, j job, edits []*edit) error {
	for _, planned := range edits {
		if _, err := s.keyToStore(ctx, j, planned); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(edits, (*edit).changesFile) {
		return nil
	}
	return s.waitUntilQuit(ctx, j)
}

// keyToStore is the key that must be in the keychain before the edit takes it out of the file, if any.
func (s *Service) keyToStore(ctx context.Context, j job, planned *edit) (string, error) {
	if len(planned.keys) == 0 {
		return "", nil
	}
	stored, err := s.options.Keys.Stored(ctx)
	key := planned.keys[0]
	differs := slices.ContainsFunc(planned.keys, func(other string) bool { return other != cmp.Or(stored, key) })
	switch {
	case err != nil:
		return "", keyNotMoved(planned, err)
	case differs && j.key == "":
		return "", problem.Refuse(CodeKeyConflict, "The old entry in %s holds a different API key from the stored one, and only one can be kept.", j.client.name).
			WithFix("Choose whether to replace the stored key or keep it.")
	case stored == "" || j.key == "replace":
		return key, nil
	default:
		return "", nil
	}
}

func keyNotMoved(planned *edit, err error) error {
	failure := problem.From(err)
	return problem.Refuse(failure.Code, "%s has not been changed, because its API key cannot be moved to the keychain. %s", planned.before.Path, failure.Cause).
		WithFix("%s", failure.Fix)
}

// writeAll returns the edits that were made, even when a later one fails.
func (s *Service) writeAll(ctx context.Context, j job) (edits []*edit, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.options.Bus.Publish(Topic, nil)
	record := change{Client: j.client.id, Action: j.action, Time: time.Now()}
	for _, p := range j.parts {
		made, err := s.write(ctx, j, p)
		if err == nil {
			edits = append(edits, made)
			err = s.remember(j, made, &record)
		}
		if err != nil {
			return edits, err
		}
	}
	return edits, s.forgetOldChanges(j.client)
}

// write plans again under the client's lock, because the file may have changed since the preview.
func (s *Service) write(ctx context.Context, j job, p part) (*edit, error) {
	unlock, err := j.client.lock(ctx, p.target)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for range attempts {
		planned, err := s.plan(j.client, p)
		if err != nil || !planned.changesFile() {
			return planned, err
		}
		if err := s.moveKey(ctx, j, planned); err != nil {
			return nil, err
		}
		if j.undoes == nil {
			if planned.backup, err = s.backUp(planned.before); err != nil {
				return nil, err
			}
		}
		if err = replace(p.target.Path, planned.before.content, planned.after); err == nil || planned.survived() {
			return planned, nil
		}
		_ = os.Remove(planned.backup)
		if !errors.Is(err, errChanged) {
			return nil, err
		}
	}
	return nil, problem.New("config_busy", "%s keeps changing while we write it.", p.target.Path).WithFix("Quit %s, and try again.", j.client.name)
}

func (s *Service) moveKey(ctx context.Context, j job, planned *edit) error {
	key, err := s.keyToStore(ctx, j, planned)
	if err != nil || len(planned.keys) == 0 {
		return err
	}
	if key != "" {
		if err := s.options.Keys.Store(ctx, key); err != nil {
			return keyNotMoved(planned, err)
		}
	}
	planned.note("The API key is out of the file. Studio Sidecar uses the one in the keychain.")
	return nil
}
