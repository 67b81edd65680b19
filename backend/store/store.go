// Package store keeps the hub's state on disk. A write that has returned survives a crash.
package store

import (
	"time"

	"go.etcd.io/bbolt"

	"studio-sidecar/backend/problem"
)

// format covers the layout of every table. Raise it, with a migration, when a stored shape changes.
const format = 1

// DB is one database file.
type DB struct{ bolt *bbolt.DB }

// Open opens or creates a database, and refuses one that a later release wrote.
func Open(path string) (*DB, error) {
	bolt, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 5 * time.Second})
	if err != nil {
		return nil, problem.New("state_unreadable", "%s cannot be opened: %v.", path, err).
			WithFix("Check that the folder is writable. If the file is damaged, move it away to start afresh.")
	}
	db := &DB{bolt}
	if err := db.checkFormat(path); err != nil {
		_ = bolt.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) checkFormat(path string) error {
	meta := NewTable[int](db, "meta")
	stored, found, err := meta.Get("format")
	switch {
	case err != nil:
		return err
	case !found:
		return meta.Put("format", format)
	case stored > format:
		return NewerFormat(path, stored)
	default:
		return nil
	}
}

// NewerFormat is the refusal for a file that a later release wrote.
func NewerFormat(path string, found int) error {
	return problem.Refuse("newer_format", "%s was written by a newer Studio Sidecar (format %d).", path, found).
		WithFix("Install the newest release. The file has not been changed.")
}

// Close releases the file.
func (db *DB) Close() error { return db.bolt.Close() }

// Tx is a transaction, for changes to several records or tables that must stand or fall together.
type Tx struct{ bolt *bbolt.Tx }

// Update runs change in one transaction, with one flush to disk.
func (db *DB) Update(change func(Tx) error) error {
	return db.bolt.Update(func(tx *bbolt.Tx) error { return change(Tx{tx}) })
}
