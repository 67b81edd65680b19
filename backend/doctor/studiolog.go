package doctor

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// Studio tries again every three seconds, so a rejection that still holds is a fresh line near the end of its log.
	freshFor = 15 * time.Second
	tailSize = 256 << 10
)

// loggedUnauthorized reports whether a Studio has just logged that StudioMCP answered it with 401.
func loggedUnauthorized(dir string, port int, now time.Time) bool {
	status := regexp.MustCompile(`(^|[^\d.,])401([^\d.,]|[.,]\D|[.,]?$)`)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		// Windows does not update the time of a file that is held open, so the lines' own times decide.
		info, err := entry.Info()
		if err != nil || !strings.Contains(entry.Name(), "Studio") || now.Sub(info.ModTime()) > 24*time.Hour {
			continue
		}
		for line := range strings.Lines(tail(filepath.Join(dir, entry.Name()), tailSize)) {
			stamp, message, _ := strings.Cut(strings.TrimSpace(line), ",")
			if !strings.Contains(message, "401") || !status.MatchString(message) {
				continue
			}
			at, err := time.Parse(time.RFC3339, stamp)
			aboutMCP := strings.Contains(strings.ToLower(message), "mcp") || strings.Contains(message, ":"+strconv.Itoa(port))
			if err == nil && now.Sub(at) < freshFor && aboutMCP {
				return true
			}
		}
	}
	return false
}

// tail returns the whole lines among a file's last bytes, and nothing when it cannot be read.
func tail(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	offset, _ := file.Seek(-size, io.SeekEnd) // It fails on a shorter file, which is then read from its start.
	data, _ := io.ReadAll(file)
	text := string(data)
	if offset > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}
