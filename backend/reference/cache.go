package reference

import (
	"context"
	"os"
	"time"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/atomicfile"
)

const (
	folder   = "reference"
	freshFor = 24 * time.Hour
)

// cached returns a file that is fetched at most once a day. When Roblox cannot be reached it gives the old copy, and a note.
func (s *Service) cached(name string, fetch func(old []byte) ([]byte, error)) (content []byte, note string, _ error) {
	path := s.Dir.Path(folder, luau.Hash([]byte(name)))
	old, _ := os.ReadFile(path)
	info, missing := os.Stat(path)
	if missing == nil && time.Since(info.ModTime()) < freshFor {
		return old, "", nil
	}
	content, err := fetch(old)
	if err != nil && missing == nil {
		return old, "Roblox could not be asked, so this is the copy of " + info.ModTime().Format(time.DateOnly) + ".", nil
	} else if err != nil {
		return nil, "", err
	}
	if err := os.MkdirAll(s.Dir.Path(folder), 0o700); err != nil {
		return nil, "", err
	}
	return content, "", atomicfile.Write(path, content, 0o600)
}

func (s *Service) fetch(ctx context.Context, host, path string) ([]byte, error) {
	content, err := s.Cloud.Document(ctx, host, path)
	if problem.Has(err, opencloud.CodeUnreachable) {
		return nil, problem.From(err).WithFix("No copy is cached yet. The other tools work without the reference.")
	}
	return content, err
}
