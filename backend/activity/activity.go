// Package activity is the audit log: every call, with who made it and what became of it.
package activity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

// Topic carries each record as it is written.
const Topic = "activity"

const (
	format = 1
	// The log is the current file and the one before it.
	currentFile  = "activity.jsonl"
	previousFile = "activity.1.jsonl"
	fileLimit    = 32 << 20
	// argumentLimit keeps a large script from pushing everything else out of the log.
	argumentLimit = 4 << 10
	// shortestSecret keeps a placeholder key such as "x" from blanking ordinary text.
	shortestSecret = 8
)

// Record is one line of the log. A call that changes something has two with one id:
// its intent, with no outcome, and then its outcome.
type Record struct {
	Format int          `json:"format"`
	ID     string       `json:"id"`
	Time   time.Time    `json:"time"`
	Client string       `json:"client"`
	Face   catalog.Face `json:"face"`
	Tool   string       `json:"tool"`
	// Within names the batch or scenario tool that the call was a part of.
	Within  string         `json:"within,omitempty"`
	Effect  catalog.Effect `json:"effect,omitempty"`
	Summary string         `json:"summary,omitempty"`
	Place   *place.Studio  `json:"place,omitempty"`
	// Arguments is their JSON text, which ends in an ellipsis when it was too long to keep.
	Arguments string          `json:"arguments,omitempty"`
	Decision  string          `json:"decision,omitempty"`
	Outcome   problem.Outcome `json:"outcome,omitempty"`
	Code      string          `json:"code,omitempty"`
	Cause     string          `json:"cause,omitempty"`
	Millis    int64           `json:"millis,omitempty"`
}

// Log appends records.
type Log struct {
	dir statedir.Dir
	bus *events.Bus

	mu      sync.Mutex
	file    *os.File
	size    int64
	secrets []string
}

// Open opens the log for appending.
func Open(dir statedir.Dir, bus *events.Bus) (*Log, error) {
	log := &Log{dir: dir, bus: bus}
	return log, log.openFile()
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

// Conceal keeps a secret out of all later records, wherever in them it turns up.
func (l *Log) Conceal(secret string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret && !slices.Contains(l.secrets, secret) {
		l.secrets = append(l.secrets, secret)
	}
}

// Append writes a record and announces it.
func (l *Log) Append(record Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	record.Format = format
	for _, text := range []*string{&record.Arguments, &record.Summary, &record.Cause} {
		*text = l.fitToKeep(*text)
	}
	var line bytes.Buffer
	if err := json.NewEncoder(&line).Encode(record); err != nil {
		return err
	}
	if err := l.write(line.Bytes()); err != nil {
		return fmt.Errorf("the activity log cannot be written: %w", err)
	}
	l.bus.Publish(Topic, record)
	return nil
}

// Redact removes every concealed secret from a text.
func (l *Log) Redact(text string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.redact(text)
}

func (l *Log) redact(text string) string {
	for _, secret := range l.secrets {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

func (l *Log) fitToKeep(text string) string {
	text = l.redact(text)
	if len(text) > argumentLimit {
		return strings.ToValidUTF8(text[:argumentLimit], "") + "…"
	}
	return text
}

func (l *Log) write(line []byte) error {
	if l.size > fileLimit {
		_ = l.file.Close()
		// On Windows a reader blocks the rename; the log then grows until the next try.
		_ = os.Rename(l.dir.Path(currentFile), l.dir.Path(previousFile))
		if err := l.openFile(); err != nil {
			return err
		}
	}
	written, err := l.file.Write(line)
	l.size += int64(written)
	return err
}

// Close releases the file.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Close()
}
