package toolbox

import (
	"path/filepath"
	"runtime"
	"strings"
)

// AIClients returns the command lines that start the real AI clients on Linux, by our id for each.
// They call home, so run them without a network.
func AIClients() (map[string][]string, error) {
	modules, err := nodeModules("clients")
	if err != nil {
		return nil, err
	}
	node, err := Node()
	// Install scripts do not run, so the native programs stay in their platform's package.
	platform := "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return map[string][]string{
		"claude-code": {filepath.Join(modules, "@anthropic-ai", "claude-code-"+platform, "claude")},
		"gemini":      {node, filepath.Join(modules, "@google", "gemini-cli", "bundle", "gemini.js")},
		"codex":       {node, filepath.Join(modules, "@openai", "codex", "bin", "codex.js")},
		"opencode":    {filepath.Join(modules, "opencode-"+platform, "bin", "opencode")},
	}, err
}
