package lockfile

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"
)

const asphaltName = "asphalt.lock.toml"

type asphaltEntries map[string]struct {
	Hash    string `toml:"hash"`
	AssetID uint64 `toml:"asset_id"`
}

// Asphalt returns asset ids by file hash from the Asphalt lock file at or above dir, within its repository.
func Asphalt(dir string) (map[string]string, error) {
	for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
		path := filepath.Join(dir, asphaltName)
		if content, err := readText(path); err != nil {
			return nil, err
		} else if content != nil {
			return parseAsphalt(path, content)
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return nil, nil
}

// Versions 0 and 1 key their entries by path and hold the hash inside. Version 2 keys them by hash.
func parseAsphalt(path string, content []byte) (map[string]string, error) {
	var lock struct {
		Version int                       `toml:"version"`
		Entries asphaltEntries            `toml:"entries"`
		Inputs  map[string]asphaltEntries `toml:"inputs"`
	}
	if err := toml.Unmarshal(content, &lock); err != nil {
		return nil, damaged(path, content, err)
	}
	if lock.Version > 2 {
		return nil, damaged(path, content, errors.New("only versions up to 2 are known"))
	}
	ids := map[string]string{}
	add := func(entries asphaltEntries) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entry := entries[key]; entry.AssetID != 0 {
				ids[cmp.Or(entry.Hash, key)] = strconv.FormatUint(entry.AssetID, 10)
			}
		}
	}
	add(lock.Entries)
	for _, input := range slices.Sorted(maps.Keys(lock.Inputs)) {
		add(lock.Inputs[input])
	}
	return ids, nil
}
