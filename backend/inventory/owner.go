package inventory

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/platform/process"
)

// maxAncestors bounds a walk up the process tree, in which reused pids can form a loop.
const maxAncestors = 8

// owner says who started a stub.
type owner struct {
	client   string
	orphaned bool
}

// ownerOf looks past the shells that clients start StudioMCP through. What it cannot see is not an orphan.
func ownerOf(ctx context.Context, stub process.Info) owner {
	child := stub
	for range maxAncestors {
		if child.ParentPID == 0 || underWine(child) {
			break
		}
		parent, found := process.Find(ctx, child.ParentPID)
		switch {
		case child.ParentPID == 1, found && stem(parent.Name) == "systemd":
			return owner{orphaned: true} // These adopt a process whose parent has died.
		case !found:
			return owner{orphaned: !process.Exists(ctx, child.ParentPID)}
		case !child.StartedAt.IsZero() && parent.StartedAt.After(child.StartedAt):
			return owner{orphaned: true} // Windows has given the dead parent's pid to another program.
		case !slices.Contains([]string{"cmd", "sh", "bash", "zsh", "dash", "disclaimer"}, stem(parent.Name)):
			return owner{client: clientName(parent)}
		}
		child = parent
	}
	return owner{}
}

func descendsFrom(ctx context.Context, p process.Info, ancestor int) bool {
	for range maxAncestors {
		if p.ParentPID == 0 {
			break
		}
		if p.ParentPID == ancestor {
			return true
		}
		p, _ = process.Find(ctx, p.ParentPID)
	}
	return false
}

// underWine recognises a Windows program as Linux sees it. Wine detaches those from whoever started them.
func underWine(p process.Info) bool {
	return strings.HasPrefix(filepath.Base(p.Path), "wine")
}

func stem(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".exe") }

func clientName(p process.Info) string {
	name, _, _ := strings.Cut(p.Name, " Helper") // as in "Cursor Helper (Plugin)" on macOS
	known := map[string]string{
		"claude": "Claude", "cursor": "Cursor", "code": "VS Code", "codex": "Codex", "gemini": "Gemini CLI",
		"windsurf": "Windsurf", "antigravity": "Antigravity", "zed": "Zed", "opencode": "opencode",
	}
	if client := known[stem(name)]; client != "" {
		return client
	}
	if stem(name) == "node" {
		for _, client := range []string{"claude", "gemini", "codex"} {
			script := strings.ReplaceAll(strings.Join(p.Args, " "), `\`, "/") + " "
			if strings.Contains(script, "/"+client+"-c") || strings.Contains(script, "/bin/"+client+" ") {
				return known[client]
			}
		}
	}
	return strings.TrimSuffix(name, ".exe")
}
