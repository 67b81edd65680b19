// Package statedir locates the folder in which a hub keeps everything.
package statedir

import (
	"os"
	"path/filepath"

	"studio-sidecar/backend/problem"
)

// Variable names another state folder, and so another hub and keychain entry.
const Variable = "STUDIO_SIDECAR_HOME"

// Name is the state folder's name in the home folder.
const Name = ".studio-sidecar"

// Dir is the state folder's absolute path.
type Dir string

// Find returns this user's state folder, which may not exist yet.
func Find() (Dir, error) {
	if named := os.Getenv(Variable); named != "" {
		path, err := filepath.Abs(named)
		return Dir(path), err
	}
	// Not AppData: packaged AI clients redirect it for their children, who would each get a hub of their own.
	home, err := os.UserHomeDir()
	if err != nil {
		return "", problem.New("no_home", "There is no home folder to keep state in.").WithFix("Set %s.", Variable)
	}
	return Dir(filepath.Join(home, Name)), nil
}

// Create makes the folder, for this user alone.
func (d Dir) Create() error {
	err := os.MkdirAll(string(d), 0o700)
	if err == nil {
		err = os.Chmod(string(d), 0o700) //nolint:gosec // A folder needs its search bit.
	}
	if err != nil {
		return problem.New("state_unreadable", "The state folder cannot be used: %v.", err).
			WithFix("Make it writable, or set %s to another folder.", Variable)
	}
	return nil
}

// Path returns a path inside the folder.
func (d Dir) Path(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}
