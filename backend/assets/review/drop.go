package review

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// Drop is files and folders that the person named.
type Drop struct {
	Paths []string
	// AssetType and Creator apply to every file, unless blank.
	AssetType string
	Creator   opencloud.Creator
	// CreatorFor is asked about files that have no creator from anywhere else.
	CreatorFor func(folder string) (opencloud.Creator, error)
	Bleed      bool
	// Afresh forgets which asset each file was; ByName also matches files from other folders.
	Afresh, ByName bool
}

// Look reads one file.
func Look(open assetfile.Opener, path string) *Subject {
	s := &Subject{}
	var err error
	s.File, err = assetfile.Inspect(open, path)
	s.Name = assetfile.DefaultName(path)
	s.Refuse(err)
	return s
}

// Refuse marks the subject as one that cannot be sent, unless the error is nil.
func (s *Subject) Refuse(err error) {
	if err != nil && s.Problem == nil {
		s.Problem = problem.From(err)
	}
}

// Review decides on every file of a drop.
func (r *Reviewer) Review(drop Drop) (subjects []*Subject, skipped []assetfile.Skipped, err error) {
	paths, skipped, err := expand(drop.Paths)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		s := Look(assetfile.Open, path)
		s.Bleed, s.Creator = drop.Bleed, drop.Creator
		subjects = append(subjects, s)
		if s.Problem == nil {
			if err := r.place(s, drop); err != nil {
				return nil, nil, err
			}
		}
	}
	if drop.ByName {
		if err := r.matchNames(subjects); err != nil {
			return nil, nil, err
		}
	}
	return subjects, skipped, r.Decide(subjects)
}

// RecallNearest is Recall with the lock of the synced folder that the file is in, if any.
func (r *Reviewer) RecallNearest(s *Subject) error {
	lock, err := lockfile.Nearest(filepath.Dir(s.Path), r.locks)
	if err != nil {
		return err
	}
	if lock != nil {
		s.Creator = cmp.Or(s.Creator, lock.Creator)
	}
	return r.Recall(s, lock)
}

// place gives a file its history, its type and its creator.
func (r *Reviewer) place(s *Subject, drop Drop) (err error) {
	if err := r.RecallNearest(s); err != nil {
		return err
	}
	if drop.Afresh {
		s.Prior = nil
	}
	if s.Prior != nil {
		s.Creator = cmp.Or(s.Creator, s.Prior.Creator)
		// A file that was a Decal stays one; a file that no longer can be, does not.
		s.File, _ = s.As(s.Prior.AssetType)
	}
	s.File, err = s.As(drop.AssetType)
	s.Refuse(err)
	if s.Creator != "" {
		return nil
	}
	s.Creator, err = drop.CreatorFor(filepath.Dir(s.Path))
	return err
}

func expand(named []string) (paths []string, skipped []assetfile.Skipped, err error) {
	skipped = []assetfile.Skipped{}
	for _, path := range named {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			inside, passed, err := assetfile.Walk(path)
			if err != nil {
				return nil, nil, err
			}
			paths, skipped = append(paths, inside...), append(skipped, passed...)
		} else if len(named) == 1 || !assetfile.IsClutter(filepath.Base(path)) {
			paths = append(paths, path)
		}
	}
	seen := map[string]bool{}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		defer func() { seen[path] = true }()
		return seen[path]
	})
	if len(paths) > assetfile.MaxFiles {
		return nil, nil, assetfile.TooMany("The selection")
	}
	return paths, skipped, nil
}

// familyName is the same for "Hero.png" and for "hero (2).png", which is how a browser saves it again.
func familyName(path string) string {
	name := strings.ToLower(norm.NFC.String(filepath.Base(path)))
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if rest, numbered := strings.CutSuffix(stem, ")"); numbered {
		if rest, numbered = strings.CutSuffix(strings.TrimRight(rest, "0123456789"), "("); numbered {
			stem = strings.TrimSpace(rest)
		}
	}
	return stem + extension
}

// matchNames ties a file with no history to the one asset that a file of the same name made.
func (r *Reviewer) matchNames(subjects []*Subject) error {
	links, err := r.library.Links()
	if err != nil {
		return err
	}
	byName := map[string][]library.Link{}
	for _, link := range links {
		byName[familyName(link.Path)] = append(byName[familyName(link.Path)], link)
	}
	for _, s := range subjects {
		if s.Problem != nil || s.Prior != nil || s.Twin != nil {
			continue
		}
		if err := r.matchName(s, byName[familyName(s.Path)]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reviewer) matchName(s *Subject, namesakes []library.Link) error {
	if _, uploaded, err := r.library.WithContent(s.Hash, s.AssetType, s.Creator, s.Bleed); uploaded || err != nil {
		return err
	}
	var match *Prior
	for _, link := range namesakes {
		prior, err := r.priorOf(link.AssetID)
		if err != nil {
			return err
		}
		if !s.fits(prior) {
			continue
		}
		if match != nil {
			return nil
		}
		sharers, err := r.library.Sharers(link)
		if err != nil {
			return err
		}
		match, prior.NamedAfter, prior.Shared = prior, link.Path, len(sharers) > 0
	}
	s.Prior = match
	return nil
}
