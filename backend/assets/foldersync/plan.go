// Package foldersync keeps a folder's files on Roblox, and their ids in a lock file and a Luau module.
package foldersync

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

const defaultModule = "assets.luau"

// Syncer syncs folders.
type Syncer struct {
	Library *library.Library
	Queue   *queue.Queue

	// writing is held from reading a lock file until it has been written back.
	writing sync.Mutex
}

// Request is a folder to sync.
type Request struct {
	Dir string
	// Module and Creator, unless blank, replace those in the lock file.
	Module  string
	Creator opencloud.Creator
	// DefaultCreator is asked only when neither the request nor the lock file names one.
	DefaultCreator func() (opencloud.Creator, error)
	Client         string
	Open           assetfile.Opener
	Patience       time.Duration

	Bleed, Resend, Overwrite bool

	// look replaces reading a file. It gives nil for one that is to be left for later.
	look func(path string) *review.Subject
	// keepIDs leaves out the files that would get another id.
	keepIDs bool
}

// Plan is a sync that has been worked out. Making one changes nothing.
type Plan struct {
	// Jobs are the uploads, and the files that were refused.
	Jobs []queue.Job
	// Result is what is known before anything is sent.
	Result Result
	// Rewrites says that the lock file or the module would change even if nothing were uploaded.
	Rewrites bool

	syncer  *Syncer
	request Request
	// lock has the plan's settings and imports; lockWas is the file as it was read.
	lock    *lockfile.Lock
	lockWas string
	// present holds the path of each file that is there, by its key.
	present  map[string]string
	imported map[string]lockfile.Entry
}

// Plan compares a folder with its lock file.
func (s *Syncer) Plan(request Request) (*Plan, error) {
	if info, err := os.Stat(request.Dir); err != nil {
		return nil, assetfile.Unreadable(request.Dir, err)
	} else if !info.IsDir() {
		return nil, problem.Refuse("bad_path", "%s is a file, and only a folder can be synced.", request.Dir).WithFix("Name its folder, or upload the file.")
	}
	p := &Plan{syncer: s, request: request, present: map[string]string{}, imported: map[string]lockfile.Entry{}}
	if err := p.readLock(); err != nil {
		return nil, err
	}
	subjects, err := p.readFiles()
	if err != nil {
		return nil, err
	}
	if err := p.decide(subjects); err != nil {
		return nil, err
	}
	writes, err := p.writes(p.lock, p.lockWas)
	p.Rewrites = len(writes) > 0
	return p, err
}

func (p *Plan) readLock() (err error) {
	if p.lock, err = lockfile.Read(p.request.Dir); err != nil {
		return err
	}
	lock := p.lock
	p.lockWas = string(lock.Encode())
	lock.Folder, lock.Module = cmp.Or(lock.Folder, strings.ToLower(rand.Text())), cmp.Or(lock.Module, defaultModule)
	if p.request.Module != "" {
		lock.Module = lockfile.Key(lock.Dir, p.request.Module)
	}
	module := lock.PathOf(lock.Module)
	if extension := strings.ToLower(filepath.Ext(module)); extension != ".luau" && extension != ".lua" {
		return problem.Refuse("bad_path", "The module %s is not a Luau file.", module).WithFix("Give it a name that ends in .luau.")
	}
	if lock.Creator = cmp.Or(p.request.Creator, lock.Creator); lock.Creator == "" {
		lock.Creator, err = p.request.DefaultCreator()
	}
	p.Result = Result{Dir: lock.Dir, LockFile: lock.PathOf(lockfile.Name), Module: module, Creator: lock.Creator, Files: []File{}}
	return err
}

func (p *Plan) readFiles() (subjects []*review.Subject, err error) {
	var paths []string
	if paths, p.Result.Skipped, err = assetfile.Walk(p.lock.Dir); err != nil {
		return nil, err
	}
	if len(paths) == 0 && p.lock.Format == 0 {
		return nil, problem.Refuse("no_files", "%s holds nothing to upload.", p.lock.Dir).WithFix("Name a folder with pictures, models, audio or video.")
	}
	look, asphalt := p.request.look, sync.OnceValues(func() (map[string]string, error) { return lockfile.Asphalt(p.lock.Dir) })
	if look == nil {
		look = func(path string) *review.Subject { return review.Look(p.request.Open, path) }
	}
	for _, path := range paths {
		key, subject := lockfile.Key(p.lock.Dir, path), look(path)
		p.present[key] = path
		if subject == nil {
			continue
		}
		subjects = append(subjects, subject)
		if _, locked := p.lock.Files[key]; locked || subject.Problem != nil {
			continue
		}
		if ids, err := asphalt(); err != nil {
			return nil, err
		} else if id := ids[subject.Hash]; id != "" {
			p.imported[key] = lockfile.Entry{AssetID: id, AssetType: subject.AssetType, Hash: subject.Hash}
			p.lock.Files[key] = p.imported[key]
		}
	}
	p.Result.Imported = len(p.imported)
	return subjects, nil
}

func (p *Plan) decide(subjects []*review.Subject) error {
	reviewer := review.New(p.syncer.Library)
	for _, s := range subjects {
		if s.Problem != nil {
			continue
		}
		s.Creator, s.Bleed, s.Resend, s.OrNew = p.lock.Creator, p.request.Bleed, p.request.Resend, !p.request.keepIDs
		if err := reviewer.Recall(s, p.lock); err != nil {
			return err
		}
		if s.Prior != nil {
			s.File, _ = s.As(s.Prior.AssetType)
		}
	}
	if err := reviewer.Decide(subjects); err != nil {
		return err
	}
	for _, s := range subjects {
		if err := p.add(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) add(s *review.Subject) error {
	file := File{Path: lockfile.Key(p.lock.Dir, s.Path), Action: string(s.Action), AssetID: s.Target, Message: s.Note}
	// The lock file is believed without asking Roblox, so an unchanged folder needs no key and no network.
	if entry := p.lock.Files[file.Path]; s.Problem == nil && entry.Hash == s.Hash {
		p.Result.Unchanged++
		return p.noteTrouble(file.Path, entry.AssetID)
	}
	switch {
	case s.Problem != nil:
		file.Action, file.Message = refused, s.Problem.Error()
	case s.Replaces != "" && p.request.keepIDs:
		p.Result.Asking = append(p.Result.Asking, file)
		return nil
	case s.Replaces != "":
		s.Warnings = append(s.Warnings, s.Note)
	case s.Action == queue.Update && p.request.Overwrite:
		s.Revision = ""
	}
	p.Jobs, p.Result.Files = append(p.Jobs, s.Job), append(p.Result.Files, file)
	return nil
}

// noteTrouble mentions an unchanged file whose asset is known not to show. Sending it again is the person's call.
func (p *Plan) noteTrouble(key, id string) error {
	record, _, err := p.syncer.Library.Get(id)
	switch {
	case record.ModerationState == opencloud.Rejected:
		p.Result.Warnings = append(p.Result.Warnings, "Moderation rejected "+key+" (asset "+id+").")
	case record.State == opencloud.Archived:
		p.Result.Warnings = append(p.Result.Warnings, key+" (asset "+id+") is archived.")
	}
	return err
}

// Sends reports whether the plan needs Roblox at all.
func (p *Plan) Sends() bool {
	for _, job := range p.Jobs {
		if job.Problem == nil {
			return true
		}
	}
	return false
}
