package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/atomicfile"
)

// changesKept is how many changes to each client can be undone, and so how many backups stay.
const changesKept = 10

// change is one click's edits to one client.
type change struct {
	Client string    `json:"client"`
	Action Action    `json:"action"`
	Time   time.Time `json:"time"`
	Steps  []step    `json:"steps"`
}

// step is what it takes to undo one edit. It holds no key.
type step struct {
	Target target `json:"target"`
	// Backup is empty when there was no file.
	Backup string `json:"backup,omitempty"`
	// Reverse restores the file exactly, while nobody else has changed it.
	Reverse *splice `json:"reverse,omitempty"`
	// Names are the entries that changed, and Written is their digest afterwards.
	Names   []string `json:"names"`
	Written string   `json:"written"`
	// Known is what we remembered of the file before.
	Known *registration `json:"known,omitempty"`
}

func (c change) key() string {
	return fmt.Sprintf("%s %020d", c.Client, c.Time.UnixNano())
}

// backUp copies a file, less any Roblox key, to where only the user can read it.
func (s *Service) backUp(file *config) (string, error) {
	if !file.exists {
		return "", nil
	}
	folder := s.options.Dir.Path("client-backups", file.client.id)
	path := filepath.Join(folder, time.Now().UTC().Format("20060102-150405.000000000-")+filepath.Base(file.Path))
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		err = atomicfile.Write(path, []byte(withoutKeys(file.text)), 0o600)
	}
	if err != nil {
		return "", problem.Refuse("backup_failed", "%s has not been changed, because it cannot be backed up: %v.", file.Path, err).
			WithFix("Free some disk space, and try again.")
	}
	return path, nil
}

// remember records an edit that has been made.
func (s *Service) remember(j job, made *edit, record *change) (err error) {
	file := made.before
	if made.registration != nil {
		err = s.registrations.Put(registrationKey(j.client, file.target), *made.registration)
	} else if made.known != nil {
		err = s.registrations.Delete(registrationKey(j.client, file.target))
	}
	if made.known != nil && !made.after.exists {
		for _, folder := range made.known.MadeFolders {
			// This fails, as it should, once the client has put anything there.
			_ = os.Remove(folder)
		}
	}
	switch {
	case err != nil:
		return err
	case j.undoes != nil:
		return s.forgetLastStep(j.undoes)
	case !made.changesFile():
		return nil
	}
	record.Steps = append(record.Steps, step{
		Target: file.target, Backup: made.backup, Reverse: spliceBetween(made.after.text, file.text),
		Names: made.names(), Written: digest(fingerprint(pick(made.servers, made.names()))), Known: made.known,
	})
	return s.changes.Put(record.key(), *record)
}

func (s *Service) forgetLastStep(record *change) error {
	last := len(record.Steps) - 1
	_ = os.Remove(record.Steps[last].Backup)
	if record.Steps = record.Steps[:last]; last == 0 {
		return s.changes.Delete(record.key())
	}
	return s.changes.Put(record.key(), *record)
}

func (s *Service) forgetOldChanges(c client) error {
	all, err := s.changes.All(c.id + " ")
	for _, old := range all[:max(0, len(all)-changesKept)] {
		for len(old.Steps) > 0 && err == nil {
			err = s.forgetLastStep(&old)
		}
	}
	return err
}

func (s *Service) lastChange(c client) (*change, error) {
	all, err := s.changes.All(c.id + " ")
	if err != nil || len(all) == 0 {
		return nil, err
	}
	return &all[len(all)-1], nil
}
