// Package results saves output that AI clients would cut, and pages through it.
package results

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

// PageSize is about what every AI client passes on whole.
const PageSize = 30_000

const (
	folder  = "results"
	keptFor = 24 * time.Hour
)

// Service keeps saved results for a day.
type Service struct{ Dir statedir.Dir }

// Save writes text to a new file and returns its path.
func (s *Service) Save(name string, text []byte) (string, error) {
	if err := os.MkdirAll(s.Dir.Path(folder), 0o700); err != nil {
		return "", err
	}
	path := s.Dir.Path(folder, name)
	return path, os.WriteFile(path, text, 0o600)
}

// Run removes old results until ctx ends.
func (s *Service) Run(ctx context.Context) {
	for ctx.Err() == nil {
		saved, _ := os.ReadDir(s.Dir.Path(folder))
		for _, entry := range saved {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
				_ = os.Remove(s.Dir.Path(folder, entry.Name()))
			}
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
		}
	}
}

// Start returns at most limit bytes of text, ending between characters.
func Start(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	for back := 0; back < utf8.UTFMax && limit > 0 && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}

// ReadInput names a saved result and a place in it.
type ReadInput struct {
	SavedTo string `json:"savedTo" jsonschema:"The savedTo of an earlier reply."`
	Offset  int64  `json:"offset,omitempty" jsonschema:"In bytes: the nextOffset of the page before."`
}

// Page is a part of a saved result.
type Page struct {
	// NextOffset is absent on the last page.
	NextOffset int64  `json:"nextOffset,omitempty"`
	Bytes      int64  `json:"bytes"`
	Text       string `json:"text"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_read_result", Title: "Read a saved result", Reach: catalog.Searchable, Effect: catalog.Read,
		Description: "Read a large result that was saved to a file (savedTo), 30 kB at a time.",
		Keywords:    "page output truncated cut long rest continue",
	}, s.read)}
}

func (s *Service) read(_ context.Context, _ *catalog.Call, in ReadInput) (Page, error) {
	file, err := os.OpenInRoot(s.Dir.Path(folder), filepath.Base(in.SavedTo))
	if err != nil {
		return Page{}, problem.New("no_such_result", "%s is not a saved result. They are kept for a day.", in.SavedTo).
			WithFix("Give the savedTo of an earlier reply.")
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Page{}, err
	}
	window := make([]byte, PageSize+1)
	count, err := file.ReadAt(window, in.Offset)
	if in.Offset > info.Size() || (err != nil && !errors.Is(err, io.EOF)) || (count > 0 && !utf8.RuneStart(window[0])) {
		return Page{}, problem.Refuse("bad_arguments", "No character of this %d-byte result starts at offset %d.", info.Size(), in.Offset).
			WithFix("Start at 0 and follow nextOffset.")
	}
	page := Page{Bytes: info.Size(), Text: string(Start(window[:count], PageSize))}
	if next := in.Offset + int64(len(page.Text)); next < info.Size() {
		page.NextOffset = next
	}
	return page, nil
}
