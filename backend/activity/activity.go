// Package activity is the audit log: every call, with who made it and what became of it.
package activity

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

// Topic carries each record as it is written.
const Topic = "activity"

const (
	currentFile = "activity.jsonl"
	// A full file gets the time in its name, after this.
	olderPrefix = "activity-"
	fileLimit   = 8 << 20
	olderKept   = 31
)

// Log appends records and finds them again.
type Log struct {
	dir statedir.Dir
	bus *events.Bus

	mu      sync.Mutex
	file    *os.File
	size    int64
	secrets []string
	// running are the intents that have no outcome yet, oldest first. The current file holds them all.
	running []Record
}

// Open opens the log for appending, and closes the calls that the last hub never finished.
func Open(dir statedir.Dir, bus *events.Bus) (*Log, error) {
	log := &Log{dir: dir, bus: bus}
	if err := log.openFile(); err != nil {
		return nil, err
	}
	for _, intent := range unfinished(io.NewSectionReader(log.file, 0, log.size)) {
		intent.Outcome, intent.Code = problem.Indeterminate, "hub_lost"
		intent.Cause = "Studio Sidecar stopped during this call, so it may or may not have taken effect."
		if err := log.Append(intent); err != nil {
			return nil, errors.Join(err, log.Close())
		}
	}
	return log, nil
}

func (l *Log) openFile() (err error) {
	if l.file, err = os.OpenFile(l.dir.Path(currentFile), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
		return err
	}
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	l.size = info.Size()
	// A line that a crash cut short must not swallow the next one.
	last := make([]byte, 1)
	if _, readErr := l.file.ReadAt(last, l.size-1); readErr == nil && last[0] != '\n' {
		_, err = l.file.WriteString("\n")
	}
	return err
}

func unfinished(file *io.SectionReader) (intents []Record) {
	finished := map[string]bool{}
	for line := range linesBackward(file) {
		id := idOf(line)
		if !finished[id] && !hasOutcome(line) {
			if record, ok := parse(line); ok {
				intents = append(intents, record)
			}
		}
		finished[id] = finished[id] || bytes.HasSuffix(line, []byte("}"))
	}
	slices.Reverse(intents)
	return intents
}

// Append writes a record and announces it.
func (l *Log) Append(record Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	record.Format = format
	for _, text := range []*string{&record.Client, &record.Tool, &record.Arguments, &record.Summary, &record.Cause} {
		*text = l.fitToKeep(*text)
	}
	l.running = slices.DeleteFunc(l.running, func(intent Record) bool { return intent.ID == record.ID })
	err := l.rotate()
	if err == nil {
		err = l.write(record)
	}
	if err != nil {
		return fmt.Errorf("the activity log cannot be written: %w", err)
	}
	if record.Outcome == "" {
		l.running = append(l.running, record)
	}
	l.bus.Publish(Topic, record)
	return nil
}

func (l *Log) write(record Record) error {
	written, err := l.file.Write(encode(record))
	l.size += int64(written)
	return err
}

func encode(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) //nolint:errchkjson // Plain data always encodes.
	return line.Bytes()
}

func (l *Log) rotate() error {
	if l.size < fileLimit {
		return nil
	}
	_ = l.file.Close()
	// On Windows a reader blocks the rename; the log then grows until the next try.
	notRenamed := os.Rename(l.dir.Path(currentFile), l.dir.Path(olderPrefix+time.Now().UTC().Format("20060102-150405.000000")+".jsonl"))
	if err := l.openFile(); err != nil || notRenamed != nil {
		return err
	}
	older := l.olderFiles()
	for _, path := range older[min(len(older), olderKept):] {
		_ = os.Remove(path)
	}
	for _, intent := range l.running {
		if err := l.write(intent); err != nil {
			return err
		}
	}
	return nil
}

// olderFiles returns the full files, newest first.
func (l *Log) olderFiles() (paths []string) {
	entries, _ := os.ReadDir(string(l.dir))
	for _, entry := range slices.Backward(entries) {
		if strings.HasPrefix(entry.Name(), olderPrefix) && filepath.Ext(entry.Name()) == ".jsonl" {
			paths = append(paths, l.dir.Path(entry.Name()))
		}
	}
	return paths
}

// Close releases the file.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Close()
}
