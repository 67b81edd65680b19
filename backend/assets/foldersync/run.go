package foldersync

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/idlist"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/atomicfile"
)

const (
	refused = "refused"
	// recordEvery is how much progress a computer can lose if its state folder goes with it, as in CI.
	recordEvery = time.Second
)

// File is one file that was not simply unchanged.
type File struct {
	Path    string `json:"path"`
	Action  string `json:"action" enum:"new,unchanged,update,refused"`
	Verdict string `json:"verdict,omitempty" enum:"created,updated,deduplicated,indeterminate,failed,held"`
	AssetID string `json:"assetId,omitempty"`
	Message string `json:"message,omitempty"`
}

// Result is what a sync did, or would do.
type Result struct {
	Dir       string            `json:"dir"`
	DryRun    bool              `json:"dryRun"`
	Creator   opencloud.Creator `json:"creator"`
	LockFile  string            `json:"lockFile"`
	Module    string            `json:"module"`
	Unchanged int               `json:"unchanged"`
	// Imported counts those of the unchanged files whose ids came from Asphalt.
	Imported int          `json:"imported,omitempty"`
	BatchID  string       `json:"batchId,omitempty"`
	Counts   queue.Counts `json:"counts,omitzero"`
	Files    []File       `json:"files"`
	// Asking are the files that a watch has left alone, because they would get another id.
	Asking   []File              `json:"asking,omitempty"`
	Skipped  []assetfile.Skipped `json:"skipped,omitempty"`
	Warnings []string            `json:"warnings,omitempty"`
}

// Troubled reports whether the file did not get, or would not get, its id.
func (f File) Troubled() bool {
	return f.Action == refused || !slices.Contains([]queue.Verdict{"", queue.Created, queue.Updated, queue.Deduplicated}, queue.Verdict(f.Verdict))
}

// Outcome implements catalog.Judged.
func (r Result) Outcome() problem.Outcome {
	if r.BatchID == "" && slices.ContainsFunc(r.Files, File.Troubled) {
		return problem.Failed
	}
	return r.Counts.Outcome()
}

// Run uploads what the plan found, and records each id as it arrives. The key is needed only if the plan sends.
func (p *Plan) Run(ctx context.Context, key opencloud.Key, report func(catalog.Progress)) (Result, error) {
	if now, err := lockfile.Read(p.lock.Dir); err != nil {
		return Result{}, err
	} else if string(now.Encode()) != p.lockWas {
		return Result{}, problem.Refuse("lock_file_changed", "%s changed after the sync was worked out.", p.Result.LockFile).WithFix("Sync again.")
	}
	// Writing first shows that the ids will have somewhere to go.
	if err := errors.Join(p.record(nil), p.adopt()); err != nil || !p.Sends() {
		return p.Result, err
	}
	id, err := p.syncer.Queue.Add(ctx, queue.Order{Key: key, Client: p.request.Client, Open: p.request.Open, Patience: p.request.Patience, Jobs: p.Jobs, Quiet: len(p.Jobs) == 1})
	if err != nil {
		return Result{}, err
	}
	recorded := time.Now()
	_, waitErr := p.syncer.Queue.Finish(ctx, id, func(progress catalog.Progress) {
		report(progress)
		if time.Since(recorded) >= recordEvery {
			// A failure here happens again at the end, and is reported then.
			_, _ = p.recordBatch(id)
			recorded = time.Now()
		}
	})
	batch, err := p.recordBatch(id)
	if err = cmp.Or(err, waitErr); err != nil {
		return Result{}, err
	}
	return p.resultOf(batch), nil
}

func (p *Plan) recordBatch(id string) (queue.Batch, error) {
	batch, err := p.syncer.Queue.Batch(id)
	if err == nil {
		err = p.record(batch.Rows)
	}
	if err != nil {
		return batch, problem.From(err).WithOutcome(problem.Failed).WithFix("The ids are kept. Once that is mended, sync again: nothing is uploaded twice.")
	}
	return batch, nil
}

func (p *Plan) resultOf(batch queue.Batch) Result {
	result := p.Result
	result.BatchID, result.Counts, result.Files = batch.BatchID, batch.Counts, []File{}
	for i, row := range batch.Rows {
		file := p.Result.Files[i]
		file.Verdict, file.Message = cmp.Or(string(row.Verdict), string(row.State)), strings.Join(row.Warnings, " ")
		if row.Asset != nil {
			file.AssetID = row.Asset.AssetID
		}
		if !row.Succeeded() || row.AssetType != assetfile.Image {
			file.Message = strings.TrimSpace(row.Message + " " + file.Message)
		}
		result.Files = append(result.Files, file)
		if p.request.keepIDs && slices.Equal(row.Offers, []queue.Offer{queue.AsNew}) {
			result.Asking = append(result.Asking, file)
		}
	}
	return result
}

// adopt tells the library which files the lock file accounts for, so that other folders know who shares an id.
func (p *Plan) adopt() error {
	var links []library.Link
	for key, path := range p.present {
		if entry, locked := p.lock.Files[key]; locked {
			links = append(links, library.Link{Path: path, AssetID: entry.AssetID, Origin: p.lock.Origin(key)})
		}
	}
	return p.syncer.Library.Adopt(links)
}

// record merges rows into the lock file as it is now, which a pull may have changed since the plan.
func (p *Plan) record(rows []queue.Row) error {
	p.syncer.writing.Lock()
	defer p.syncer.writing.Unlock()
	lock, err := lockfile.Read(p.lock.Dir)
	if err != nil {
		return err
	}
	was := string(lock.Encode())
	lock.Folder, lock.Creator, lock.Module = cmp.Or(lock.Folder, p.lock.Folder), p.lock.Creator, p.lock.Module
	for key, entry := range p.imported {
		lock.Files[key] = cmp.Or(lock.Files[key], entry)
	}
	for _, row := range rows {
		enter(lock, row)
	}
	p.dropRenamed(lock)
	writes, err := p.writes(lock, was)
	for _, write := range writes {
		if err := errors.Join(os.MkdirAll(filepath.Dir(write.path), 0o755), atomicfile.Write(write.path, write.content, 0o644)); err != nil {
			return problem.New("unwritable", "%s cannot be written: %v.", write.path, err).WithFix("Make its folder writable.")
		}
	}
	return err
}

func enter(lock *lockfile.Lock, row queue.Row) {
	key := lockfile.Key(lock.Dir, row.Path)
	switch {
	case row.Succeeded():
		lock.Files[key] = lockfile.Entry{AssetID: row.Asset.AssetID, AssetType: row.AssetType, Hash: row.Hash, Revision: row.Asset.RevisionID}
		delete(lock.Unsure, key)
	case row.Action == queue.Update:
	case row.Verdict == queue.Failed && row.OperationID() != "":
		delete(lock.Unsure, key)
	case row.Verdict == queue.Indeterminate || row.OperationID() != "":
		lock.Unsure[key] = lockfile.Unsure{Hash: row.Hash, OperationID: row.OperationID()}
	}
}

// dropRenamed forgets a file that is gone once another has its id. Other ids are kept, in case their files return.
func (p *Plan) dropRenamed(lock *lockfile.Lock) {
	inUse := map[string]bool{}
	for key := range p.present {
		inUse[lock.Files[key].AssetID] = true
	}
	maps.DeleteFunc(lock.Files, func(key string, entry lockfile.Entry) bool {
		return p.present[key] == "" && inUse[entry.AssetID] && !exists(lock.PathOf(key))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

type write struct {
	path    string
	content []byte
}

// writes returns the files that are not as the lock would have them.
func (p *Plan) writes(lock *lockfile.Lock, lockWas string) (writes []write, err error) {
	if content := lock.Encode(); string(content) != lockWas {
		writes = append(writes, write{p.Result.LockFile, content})
	}
	var entries []idlist.Entry
	for key, entry := range lock.Files {
		if p.present[key] != "" || exists(lock.PathOf(key)) {
			entries = append(entries, idlist.Entry{Path: key, AssetID: entry.AssetID})
		}
	}
	old, err := os.ReadFile(p.Result.Module)
	switch module := idlist.Luau(entries); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, assetfile.Unreadable(p.Result.Module, err)
	case len(old) > 0 && !idlist.IsGenerated(old):
		return nil, problem.Refuse("foreign_module", "%s was not written by a sync, so it is not replaced.", p.Result.Module).
			WithFix("Move it away, or choose another path for the module.")
	// Git may have checked it out with Windows line ends.
	case !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), module):
		writes = append(writes, write{p.Result.Module, module})
	}
	return writes, nil
}
