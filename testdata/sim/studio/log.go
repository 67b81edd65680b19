package studio

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
)

// logFile is Studio's log. Its first line is the command line.
type logFile struct {
	mu      sync.Mutex
	file    *os.File
	last401 time.Time
}

// openLog creates the file now only if asked to, so that a plain run leaves nothing in the home folder.
func openLog(create bool) *logFile {
	log := &logFile{}
	if create {
		log.write("Info", "[FLog::Output] Studio started")
	}
	return log
}

// logDir is where Windows or macOS keeps Studio's logs. Linux takes the macOS form unless LOCALAPPDATA is set.
func logDir() string {
	if local := os.Getenv("LOCALAPPDATA"); local != "" && runtime.GOOS != "darwin" {
		return filepath.Join(local, "Roblox", "logs")
	}
	if home := os.Getenv("HOME"); home != "" {
		return filepath.Join(home, "Library", "Logs", "Roblox")
	}
	return ""
}

func (l *logFile) write(level, message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now().UTC()
	if l.file == nil {
		dir := logDir()
		if dir == "" || os.MkdirAll(dir, 0o755) != nil {
			return
		}
		name := fmt.Sprintf("0.747.0.7470000_%s_Studio_%05X_last.log", now.Format("20060102T150405Z"), os.Getpid())
		l.file, _ = os.Create(filepath.Join(dir, name))
		_, _ = fmt.Fprintln(l.file, strings.Join(os.Args, " "))
	}
	_, _ = fmt.Fprintf(l.file, "%s,0.000000,0001,6,%s %s\n", now.Format("2006-01-02T15:04:05.000Z"), level, message)
}

// unauthorized logs a refused attempt to attach, no more often than real Studio makes one.
func (l *logFile) unauthorized() {
	l.mu.Lock()
	due := time.Since(l.last401) >= 3*time.Second
	if due {
		l.last401 = time.Now()
	}
	l.mu.Unlock()
	if due {
		l.write("Warning", "[FLog::StudioMCP] Connection to StudioMCP failed: HTTP 401 Unauthorized")
	}
}
