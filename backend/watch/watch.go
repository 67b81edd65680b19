// Package watch keeps what was computed from files until one of them changes.
//
// It compares time stamps at each use. Change notifications would arrive after the call that needs them,
// are lost on network and WSL drives, and cost an open handle for every file on macOS.
package watch

import (
	"io/fs"
	"os"
	"sync"
	"time"
)

// tick is the coarsest clock of a file system. A second change within it can leave the stamp as it was.
const tick = 2 * time.Second

// Inputs are the files and folders that a computation looked at. A nil Inputs records nothing.
type Inputs struct {
	stamps    map[string]stamp
	unsettled bool
}

type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

// Stat is os.Stat, and records the answer. Call it before reading the file or listing the folder.
func (in *Inputs) Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if in == nil {
		return info, err
	}
	if _, seen := in.stamps[path]; !seen {
		in.stamps[path] = stampOf(info, err)
		in.unsettled = in.unsettled || err == nil && time.Since(info.ModTime()).Abs() < tick
	}
	return info, err
}

// Exists is Stat for callers that only branch on it.
func (in *Inputs) Exists(path string) bool {
	_, err := in.Stat(path)
	return err == nil
}

func (in *Inputs) changed() bool {
	for path, before := range in.stamps {
		if stampOf(os.Stat(path)) != before {
			return true
		}
	}
	return false
}

// Value is the result of a computation over files.
type Value[T any] struct {
	compute func(*Inputs) (T, error)

	mu     sync.Mutex
	inputs *Inputs
	result T
	err    error
}

// New returns a value that is computed on first use.
func New[T any](compute func(*Inputs) (T, error)) *Value[T] { return &Value[T]{compute: compute} }

// Get returns the result for the files as they are now.
func (v *Value[T]) Get() (T, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.inputs == nil || v.inputs.unsettled || v.inputs.changed() {
		v.inputs = &Inputs{stamps: map[string]stamp{}}
		v.result, v.err = v.compute(v.inputs)
	}
	return v.result, v.err
}
