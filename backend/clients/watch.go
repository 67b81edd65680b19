package clients

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	watchEvery = 2 * time.Second
	// Claude Code rewrites its file all day, and each announcement has it parsed again. So a large one slows the watch.
	restPerByte = 10 * time.Microsecond
)

// Run announces changes that others make to clients' files, while a tray or window would show them.
// It polls, because the files are replaced by renames and their folders come and go.
func (s *Service) Run(ctx context.Context) {
	var last string
	for rest := watchEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
		rest = watchEvery
		if !s.options.Bus.Followed(Topic) {
			continue
		}
		if now, size := s.glance(); now != last {
			last, rest = now, watchEvery+time.Duration(size)*restPerByte
			s.options.Bus.Publish(Topic, nil)
		}
	}
}

// glance describes the watched files without reading them.
func (s *Service) glance() (description string, size int64) {
	s.mu.Lock()
	paths := slices.Sorted(maps.Keys(s.watched))
	s.mu.Unlock()
	var seen strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
			fmt.Fprintln(&seen, info.Size(), info.ModTime())
		} else {
			fmt.Fprintln(&seen, exists(filepath.Dir(path)))
		}
	}
	return seen.String(), size
}
