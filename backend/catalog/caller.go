package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// Face is the part of the program that a call came through.
type Face string

// The faces.
const (
	FaceMCP    Face = "mcp"
	FaceCLI    Face = "cli"
	FaceWindow Face = "window"
	FaceTray   Face = "tray"
)

// Asking is how a caller can get the person's approval itself.
type Asking string

// The ways to ask. A terminal prompt is always used; the other two only when no tray runs.
const (
	AskPrompt Asking = "prompt"
	AskElicit Asking = "elicit"
	AskYes    Asking = "yes"
)

// Caller describes one connection to the hub. It is sent when connecting and kept in memory only.
type Caller struct {
	// Connection is the same for the life of the calling process, across reconnects.
	Connection string `json:"connection"`
	Face       Face   `json:"face"`
	// Client is the name that the AI client gave, or the face's own.
	Client string `json:"client"`
	Dir    string `json:"dir,omitempty"`
	Path   string `json:"path,omitempty"`
	// Env holds the caller's ROBLOX_* variables, the key among them. Never record it.
	Env      map[string]string `json:"env,omitempty"`
	Asking   Asking            `json:"asking,omitempty"`
	ReadOnly bool              `json:"readOnly,omitempty"`
	// Places, when set, are the only ones that this connection reaches.
	Places   []place.Target `json:"places,omitempty"`
	Disabled []string       `json:"disabled,omitempty"`
	// Project is the folder given by --project. Without it, a project is looked for from Roots, then from Dir.
	Project string   `json:"project,omitempty"`
	Roots   []string `json:"-"`
	Binding Binding  `json:"-"`
}

// Binding is what the caller's project adds to its limits. The hub works it out for each call to a tool.
type Binding struct {
	// Dir is the project's folder, and empty when the caller works in none.
	Dir    string
	Places place.Set
	// Ask names the tools that need approval every time.
	Ask           []string
	NotAutonomous bool
	// Fault says why the project's places cannot be known.
	Fault error
}

// IsPerson reports whether the call is the person's own click, and so its own approval.
func (c Caller) IsPerson() bool { return c.Face == FaceWindow || c.Face == FaceTray }

// Reaches reports whether the connection may act on this place.
func (c Caller) Reaches(studio place.Studio) bool {
	return c.Binding.Places.Has(studio) && (len(c.Places) == 0 || slices.ContainsFunc(c.Places, studio.Matches))
}

// Abs resolves a path as people type or paste it: quoted, starting with ~, or relative to the caller's folder.
func (c Caller) Abs(path string) (string, error) {
	path = strings.TrimSpace(path)
	if len(path) >= 2 && path[0] == path[len(path)-1] && (path[0] == '"' || path[0] == '\'') {
		path = path[1 : len(path)-1]
	}
	switch {
	case path == "":
		return "", problem.Refuse("bad_path", "The path is empty.").WithFix("Give a full path.")
	case path[0] == '~' && (len(path) == 1 || os.IsPathSeparator(path[1])):
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	case c.Dir == "" || filepath.Dir(c.Dir) == c.Dir:
		return "", problem.Refuse("bad_path", "%q is a relative path, and this client has no working folder.", path).
			WithFix("Give a full path.")
	default:
		return filepath.Join(c.Dir, path), nil
	}
}
