package store

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.etcd.io/bbolt"
)

// Table holds records of one type, ordered by key.
type Table[T any] struct {
	db     *DB
	tx     *bbolt.Tx
	name   []byte
	encode func(T) ([]byte, error)
	decode func([]byte) (T, error)
}

// NewTable returns a table of records that are stored as JSON.
func NewTable[T any](db *DB, name string) Table[T] {
	return Table[T]{
		db: db, name: []byte(name),
		encode: func(record T) ([]byte, error) { return json.Marshal(record) },
		decode: func(data []byte) (record T, err error) {
			err = json.Unmarshal(data, &record)
			return record, err
		},
	}
}

// NewBytesTable returns a table of records that are stored as they are.
func NewBytesTable(db *DB, name string) Table[[]byte] {
	same := func(data []byte) ([]byte, error) { return bytes.Clone(data), nil }
	return Table[[]byte]{db: db, name: []byte(name), encode: same, decode: same}
}

// In returns the table as seen from inside a transaction.
func (t Table[T]) In(tx Tx) Table[T] {
	t.tx = tx.bolt
	return t
}

// Get returns the record under key.
func (t Table[T]) Get(key string) (record T, found bool, err error) {
	err = t.view(func(bucket *bbolt.Bucket) (err error) {
		if data := bucket.Get([]byte(key)); data != nil {
			found = true
			record, err = t.decode(data)
		}
		return err
	})
	return record, found, err
}

// Has reports whether there is a record under key.
func (t Table[T]) Has(key string) (found bool, err error) {
	err = t.view(func(bucket *bbolt.Bucket) error {
		found = bucket.Get([]byte(key)) != nil
		return nil
	})
	return found, err
}

// Each visits the records whose key starts with prefix, in key order. Outside a transaction, visit must not write.
func (t Table[T]) Each(prefix string, visit func(key string, record T) error) error {
	return t.view(func(bucket *bbolt.Bucket) error {
		cursor := bucket.Cursor()
		for key, data := cursor.Seek([]byte(prefix)); key != nil && bytes.HasPrefix(key, []byte(prefix)); key, data = cursor.Next() {
			record, err := t.decode(data)
			if err != nil {
				return fmt.Errorf("the stored record %s/%s is damaged: %w", t.name, key, err)
			}
			if err := visit(string(key), record); err != nil {
				return err
			}
		}
		return nil
	})
}

// All returns the records whose key starts with prefix, in key order.
func (t Table[T]) All(prefix string) ([]T, error) {
	records := []T{}
	err := t.Each(prefix, func(_ string, record T) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

// Sizes returns every key, with the size of its record.
func (t Table[T]) Sizes() (map[string]int, error) {
	sizes := map[string]int{}
	err := t.view(func(bucket *bbolt.Bucket) error {
		return bucket.ForEach(func(key, data []byte) error {
			sizes[string(key)] = len(data)
			return nil
		})
	})
	return sizes, err
}

// Put stores a record.
func (t Table[T]) Put(key string, record T) error {
	data, err := t.encode(record)
	if err != nil {
		return err
	}
	return t.update(func(bucket *bbolt.Bucket) error { return bucket.Put([]byte(key), data) })
}

// Delete removes a record, if there is one.
func (t Table[T]) Delete(key string) error {
	return t.update(func(bucket *bbolt.Bucket) error { return bucket.Delete([]byte(key)) })
}

func (t Table[T]) view(read func(*bbolt.Bucket) error) error {
	return t.within(t.db.bolt.View, func(tx *bbolt.Tx) error {
		if bucket := tx.Bucket(t.name); bucket != nil {
			return read(bucket)
		}
		return nil
	})
}

func (t Table[T]) update(write func(*bbolt.Bucket) error) error {
	return t.within(t.db.bolt.Update, func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(t.name)
		if err != nil {
			return err
		}
		return write(bucket)
	})
}

func (t Table[T]) within(begin func(func(*bbolt.Tx) error) error, work func(*bbolt.Tx) error) error {
	if t.tx != nil {
		return work(t.tx)
	}
	return begin(work)
}
