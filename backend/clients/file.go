package clients

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/atomicfile"
)

const (
	// largestFile is far above the few megabytes that ~/.claude.json reaches.
	largestFile = 64 << 20
	// Claude Code touches its lock every few seconds while it holds it.
	staleLock = 30 * time.Second
	lockWait  = 10 * time.Second
)

// content is a file's text, or the lack of a file.
type content struct {
	text   string
	exists bool
}

// config is one target as it is on disk.
type config struct {
	client client
	target
	content
	servers    textedit.Table
	hasSection bool
	survey
}

func (c *config) sectionPath() []string {
	return append(slices.Clone(c.Under), c.client.section)
}

func (c *config) entry(name string) textedit.Table {
	entry, _ := c.servers[name].(textedit.Table)
	return entry
}

func unreadable(path, cause, fix string) error {
	return problem.Refuse("config_unreadable", "%s cannot be read: %s.", path, strings.TrimSuffix(cause, ".")).WithFix("%s", fix)
}

func readContent(path string) (content, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(path):
		return content{}, unreadable(path, "it is a link to a file that is missing", "Restore that file, or remove the link.")
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > largestFile):
		return content{}, unreadable(path, "it is not an ordinary file of at most 64 MB", "Move it away, and try again.")
	}
	data, err := os.ReadFile(path)
	if failure, failed := errors.AsType[*fs.PathError](err); failed {
		return content{}, unreadable(path, failure.Err.Error(), "Check the permissions of the file and its folder.")
	}
	return content{text: string(data), exists: true}, err
}

func (c client) read(t target) (*config, error) {
	found, err := readContent(t.Path)
	if err != nil {
		return nil, err
	}
	return c.parse(t, found)
}

func (c client) parse(t target, found content) (*config, error) {
	if strings.ContainsRune(found.text, 0) {
		return nil, unreadable(t.Path, "it is UTF-16 or not text at all", "It has not been changed. Save it as UTF-8, and try again.")
	}
	file := &config{client: c, target: t, content: found, servers: textedit.Table{}}
	values, err := c.decode(found.text)
	var section any
	section, file.hasSection = textedit.Lookup(values, file.sectionPath()...)
	if servers, isTable := section.(textedit.Table); isTable {
		file.servers = servers
	} else if section != nil {
		// The editor names the line of what is in the way.
		_, err = c.set(found.text, append(file.sectionPath(), EntryName), textedit.Table{})
	}
	if err != nil {
		return nil, unreadable(t.Path, withoutKeys(err.Error()), "It has not been changed. Correct that line, and try again.")
	}
	file.survey = c.survey(file.servers)
	return file, nil
}

// checkWritable refuses a read-only file, which a rename would replace all the same.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return problem.Refuse("config_read_only", "%s is read-only.", path).
			WithFix("Make it writable, or paste the entry into the file that it is made from.")
	}
	return nil
}

// errChanged means that another program wrote the file between our reading and writing it.
var errChanged = errors.New("the file changed")

// replace swaps a file's content if it is still what we read, and reads it back.
func replace(path string, old, wanted content) error {
	if now, err := readContent(path); err != nil || now != old {
		return errChanged
	}
	var err error
	if !wanted.exists {
		err = os.Remove(path)
	} else if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = atomicfile.Write(path, []byte(wanted.text), 0o600)
	}
	if err != nil {
		return problem.New("config_unwritable", "%s cannot be written: %v.", path, err).
			WithFix("Check that its folder is writable and that no other program holds it open.")
	}
	if now, err := readContent(path); err != nil || now != wanted {
		return errChanged
	}
	return nil
}

// lock takes the client's own lock, if it has one for this file.
func (c client) lock(ctx context.Context, t target) (unlock func(), err error) {
	if !c.locks || t.Scope == ScopeProject || !exists(filepath.Dir(t.Path)) {
		return func() {}, nil
	}
	folder := t.Path + ".lock"
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	taken := until(ctx, 50*time.Millisecond, func() bool {
		if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > staleLock {
			_ = os.Remove(folder)
		}
		err = os.Mkdir(folder, 0o700)
		return !errors.Is(err, fs.ErrExist)
	})
	if !taken {
		return nil, problem.Refuse("config_locked", "%s is writing its settings and holds %s.", c.name, folder).WithFix("Try again in a minute.")
	}
	return func() { _ = os.Remove(folder) }, err
}

// until asks at intervals, and reports whether the answer was yes before ctx ended.
func until(ctx context.Context, interval time.Duration, done func() bool) bool {
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(interval):
		}
	}
	return true
}
