package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/platform/launch"
)

// Asking the system is slow, and its answer holds for the whole login.
var realFolders = sync.OnceValue(launch.RealFolders)

// Environment is what Studio and its stub are started with. They must agree on the user's
// folders, because StudioMCP keeps the token that admits Studio in one of them.
func Environment() []string {
	folders := realFolders()
	env := slices.DeleteFunc(launch.LoginEnv(os.Environ()), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return folders[strings.ToUpper(name)] != ""
	})
	for name, folder := range folders {
		env = append(env, name+"="+folder)
	}
	return env
}

// LogDir is where Studio writes its logs. Under Wine, LOCALAPPDATA can point at the prefix's.
func LogDir() string {
	if local := realGetenv("LOCALAPPDATA"); local != "" {
		return filepath.Join(local, "Roblox", "logs")
	}
	return filepath.Join(realGetenv("HOME"), "Library", "Logs", "Roblox")
}

func realGetenv(name string) string {
	return cmp.Or(realFolders()[strings.ToUpper(name)], os.Getenv(name))
}
