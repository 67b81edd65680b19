package toolbox

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed npm/*/package.json npm/*/package-lock.json
var manifests embed.FS

// Inspector returns the command line that starts the official MCP Inspector.
func Inspector() ([]string, error) {
	return nodeProgram(Node, "inspector", "@modelcontextprotocol/inspector/clients/launcher/build/index.js")
}

// Baseline returns the command line that starts robloxstudio-mcp, the server that the benchmark compares with.
// It listens on every address, so run it without a network.
func Baseline() ([]string, error) {
	return nodeProgram(Node, "baseline", "robloxstudio-mcp/dist/index.js")
}

// StyLua returns the command line that starts the Luau formatter.
func StyLua() ([]string, error) {
	anyNode := func() (string, error) { return exec.LookPath("node") }
	return nodeProgram(anyNode, "stylua", "@johnnymorganz/stylua-bin/run.js")
}

// Library returns a folder that holds 462 real .lua and .luau files (3.1 MB) among others:
// Jest and React for Roblox, as npm has them. Treat it as read-only.
func Library() (string, error) {
	return nodeModules("library")
}

func nodeProgram(findNode func() (string, error), manifest, script string) ([]string, error) {
	modules, err := nodeModules(manifest)
	if err != nil {
		return nil, err
	}
	node, err := findNode()
	if err != nil {
		return nil, err
	}
	return []string{node, filepath.Join(modules, script)}, nil
}

// nodeModules installs the packages locked in npm/<manifest> and returns their node_modules folder.
func nodeModules(manifest string) (string, error) {
	files, err := fs.Sub(manifests, "npm/"+manifest)
	if err != nil {
		return "", err
	}
	lockFile, err := fs.ReadFile(files, "package-lock.json")
	if err != nil {
		return "", err
	}
	dir, err := cached(fmt.Sprintf("%s-%.4x", manifest, sha256.Sum256(lockFile)), func(dir string) error {
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
		return NPMInstall(dir)
	})
	return filepath.Join(dir, "node_modules"), err
}

// NPMInstall installs the packages locked in dir, unless they were installed after the lock file last changed.
func NPMInstall(dir string) error {
	locked, err := os.Stat(filepath.Join(dir, "package-lock.json"))
	if err != nil {
		return err
	}
	installed, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json"))
	if err == nil && !installed.ModTime().Before(locked.ModTime()) {
		return nil
	}
	npm, err := exec.LookPath("npm")
	if err != nil {
		return fmt.Errorf("%w. Install Node.js 20.19 or newer, which includes npm", err)
	}
	install := exec.Command(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = dir
	return runInstaller(install)
}
