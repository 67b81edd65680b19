package foldersync

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// TopicWatches carries a Watch whenever one starts, syncs or stops.
const TopicWatches = "assets.watches"

const (
	// Folders are scanned, because change notifications are lost on network and WSL drives.
	scanEvery = 500 * time.Millisecond
	// restFactor keeps the scanning of a large folder to a small share of one core.
	restFactor = 50
	// settleTime is how long a file must stay as it is before it is read.
	settleTime = 2 * time.Second
)

// Watch is the state of one watched folder.
type Watch struct {
	Dir   string `json:"dir"`
	State string `json:"state" enum:"syncing,watching,stopped"`
	// Last is the latest sync, unless that ended in Problem.
	Last    *Result          `json:"last,omitempty"`
	Problem *problem.Problem `json:"problem,omitempty"`
}

// Watcher runs watches. They last until they are stopped or the hub exits.
type Watcher struct {
	Bus    *events.Bus
	Notify func(title, body string)

	mu      sync.Mutex
	watches map[string]*watch
}

// Terms say how a watch is kept up.
type Terms struct {
	// Key is asked at each sync, so that a watch never outlives its key.
	Key func(context.Context) (opencloud.Key, error)
	// Wanted is asked at each scan, and ends the watch when it is false.
	Wanted func() bool
}

type stamp struct{ size, modified int64 }

type watch struct {
	*Watcher
	terms  Terms
	first  *Plan
	stop   context.CancelFunc
	status Watch

	// seen is the last scan, since when each entry has been so, and synced the scan that the last sync went by.
	seen, synced map[string]stamp
	since        map[string]time.Time
	read         map[string]readFile
}

type readFile struct {
	stamp   stamp
	subject review.Subject
}

// Start runs an approved plan, and then syncs its folder whenever that changes.
func (w *Watcher) Start(first *Plan, terms Terms) (Watch, error) {
	dir := first.request.Dir
	w.mu.Lock()
	defer w.mu.Unlock()
	if running := w.watches[dir]; running != nil && running.terms.Wanted() {
		return Watch{}, problem.Refuse("already_watched", "%s is already being watched.", dir)
	}
	if w.watches == nil {
		w.watches = map[string]*watch{}
	}
	ctx, stop := context.WithCancel(context.Background())
	started := &watch{
		Watcher: w, terms: terms, first: first, stop: stop, status: Watch{Dir: dir, State: "syncing"},
		since: map[string]time.Time{}, read: map[string]readFile{},
	}
	w.watches[dir] = started
	go started.run(ctx)
	return started.status, nil
}

// Stop ends the watch of a folder, or of all when dir is blank.
func (w *Watcher) Stop(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for watched, running := range w.watches {
		if dir == "" || watched == dir {
			running.stop()
			delete(w.watches, watched)
		}
	}
}

// List returns the watches in the order of their folders.
func (w *Watcher) List() []Watch {
	w.mu.Lock()
	defer w.mu.Unlock()
	list := []Watch{}
	for _, dir := range slices.Sorted(maps.Keys(w.watches)) {
		list = append(list, w.watches[dir].status)
	}
	return list
}

func (w *watch) run(ctx context.Context) {
	go func() {
		for ctx.Err() == nil && w.terms.Wanted() {
			time.Sleep(scanEvery)
		}
		w.stop()
	}()
	w.scan()
	w.sync(ctx, w.first)
	// Files may have changed while the first plan waited for its approval, so everything is looked at once more.
	w.synced = nil
	for rest := scanEvery; ; {
		select {
		case <-ctx.Done():
			w.publish(func(status *Watch) { status.State = "stopped" })
			return
		case <-time.After(rest):
		}
		began := time.Now()
		w.scan()
		rest = max(scanEvery, restFactor*time.Since(began))
		if w.due() {
			w.sync(ctx, nil)
		}
	}
}

func (w *watch) publish(change func(*Watch)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.status)
	if w.status.State == "stopped" && w.watches[w.status.Dir] == w {
		delete(w.watches, w.status.Dir)
	}
	w.Bus.Publish(TopicWatches, w.status)
}

func (w *watch) lockPath() string { return filepath.Join(w.first.request.Dir, lockfile.Name) }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// scan notes what has changed. A file that is gone has the zero stamp until a sync has seen that.
func (w *watch) scan() {
	// A folder that cannot be read looks empty, and the sync says why.
	paths, _, _ := assetfile.Walk(w.first.request.Dir)
	now := map[string]stamp{}
	for path := range w.synced {
		now[path] = stamp{}
	}
	for _, path := range append(paths, w.lockPath()) {
		now[path] = stampOf(path)
	}
	for path, current := range now {
		if before, known := w.seen[path]; !known || before != current {
			w.since[path] = time.Now()
		}
	}
	w.seen = now
}

func (w *watch) settled(path string) bool {
	_, scanned := w.seen[path]
	return scanned && time.Since(w.since[path]) >= settleTime
}

func (w *watch) due() bool {
	// A lock file that is changing means a pull, whose files must not be taken for our own changes.
	if w.synced[w.lockPath()] != w.seen[w.lockPath()] && !w.settled(w.lockPath()) {
		return false
	}
	for path, current := range w.seen {
		if current != w.synced[path] && w.settled(path) {
			return true
		}
	}
	return false
}

// look reads a file that has settled, once for each version of it.
func (w *watch) look(path string) *review.Subject {
	if !w.settled(path) {
		return nil
	}
	if w.read[path].stamp != w.seen[path] {
		subject := review.Look(assetfile.Open, path)
		if stampOf(path) != w.seen[path] {
			return nil
		}
		w.read[path] = readFile{w.seen[path], *subject}
	}
	w.synced[path] = w.seen[path]
	return new(w.read[path].subject)
}

// sync runs a plan, or makes one of what has settled.
func (w *watch) sync(ctx context.Context, plan *Plan) {
	var err error
	if plan == nil {
		plan, err = w.plan()
	}
	var result Result
	if err == nil {
		result, err = w.send(ctx, plan)
	}
	if w.synced != nil {
		w.synced[w.lockPath()] = stampOf(w.lockPath())
	}
	var before []File
	w.publish(func(status *Watch) {
		if status.Last != nil {
			before = status.Last.Asking
		}
		status.State, status.Last, status.Problem = "watching", &result, nil
		if err != nil {
			status.Last, status.Problem = nil, problem.From(err)
		}
	})
	if names := pathsOf(result.Asking); names != "" && names != pathsOf(before) {
		w.Notify("A changed file needs a new id", names)
	}
}

func (w *watch) plan() (*Plan, error) {
	w.synced = map[string]stamp{}
	request := w.first.request
	// What was approved once, for the files of that moment, does not stand for later ones.
	request.Resend, request.Overwrite, request.Creator, request.Module = false, false, "", ""
	request.look, request.keepIDs = w.look, true
	if !exists(w.lockPath()) {
		w.synced = maps.Clone(w.seen)
		return nil, problem.Refuse("bad_lock_file", "%s is gone, so nothing is sent.", w.lockPath()).WithFix("Restore it, or sync the folder once by hand.")
	}
	plan, err := w.first.syncer.Plan(request)
	if err != nil {
		w.synced = maps.Clone(w.seen)
	}
	return plan, err
}

func (w *watch) send(ctx context.Context, plan *Plan) (_ Result, err error) {
	var key opencloud.Key
	if plan.Sends() {
		w.publish(func(status *Watch) { status.State = "syncing" })
		if key, err = w.terms.Key(ctx); err != nil {
			return Result{}, err
		}
	}
	return plan.Run(ctx, key, func(catalog.Progress) {})
}

func pathsOf(files []File) string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, ", ")
}
