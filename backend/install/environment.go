package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/platform/launch"
)

// Environment is what Studio and its stub are started with. They must agree on the user's
// folders, because StudioMCP keeps the token that admits Studio in one of them.
func Environment() []string {
	folders := launch.RealFolders()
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
	return cmp.Or(launch.RealFolders()[strings.ToUpper(name)], os.Getenv(name))
}
