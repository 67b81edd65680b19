// Package launch starts programs that must not depend on the process that starts them.
package launch

import (
	"fmt"
	"os"
)

// Command describes a program to start.
type Command struct {
	Path string
	// Args are the arguments after the program's name.
	Args []string
	// Env is the whole environment. When nil, it is the login's part of ours.
	Env []string
	// Dir is the working folder. When empty, it is the user's home.
	Dir string
	// Foreground lets the program take focus. Set it only when the person asked for its window.
	Foreground bool
}

// Detached starts a program that outlives us and inherits no job, pipes or focus.
// The pid is 0 for a macOS app bundle, because the system starts those and does not tell.
func Detached(c Command) (pid int, err error) {
	if c.Env == nil {
		c.Env = LoginEnv(os.Environ())
	}
	if c.Dir == "" {
		c.Dir = existingHome()
	}
	pid, err = startDetached(c)
	if err != nil {
		return 0, fmt.Errorf("start %s: %w", c.Path, err)
	}
	return pid, nil
}

// existingHome keeps a long-lived program from holding its caller's folder open.
func existingHome() string {
	if home, err := os.UserHomeDir(); err == nil {
		if _, err := os.Stat(home); err == nil {
			return home
		}
	}
	return os.TempDir()
}
