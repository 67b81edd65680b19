package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"studio-sidecar/backend/install"
	"studio-sidecar/platform/process"
)

// Installation is a version folder that holds the simulator under Roblox's names.
type Installation struct {
	Dir, Studio, Stub string
	w                 *World
}

// Install makes a version folder, with the kindest preset and then switches given as "name=value".
// Every Studio that is started from it, by anyone, is ended with the test.
func (w *World) Install(version string, switches ...string) *Installation {
	w.T.Helper()
	return w.InstallIn(filepath.Join(w.Getenv("LOCALAPPDATA"), "Roblox", "Versions", version), switches...)
}

// InstallIn is Install in a folder of one's choice.
func (w *World) InstallIn(dir string, switches ...string) *Installation {
	w.T.Helper()
	in := &Installation{Dir: dir, Studio: filepath.Join(dir, "RobloxStudioBeta.exe"), Stub: filepath.Join(dir, "StudioMCP.exe"), w: w}
	Check(w.T, os.MkdirAll(dir, 0o700))
	for _, program := range []string{in.Studio, in.Stub} {
		// Wine reports any one of a file's names as the program's.
		if runtime.GOOS == "windows" || os.Link(w.Binaries.Simulator, program) != nil {
			Check(w.T, copyProgram(w.Binaries.Simulator, program))
		}
	}
	in.Configure(switches...)
	w.T.Cleanup(func() {
		studios, _ := process.List(context.Background(), install.IsStudio)
		for _, studio := range studios {
			if strings.EqualFold(studio.Path, in.Studio) || len(studio.Args) > 0 && studio.Args[0] == in.Studio {
				_ = process.End(context.Background(), studio)
			}
		}
	})
	return in
}

func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// A child that is forked meanwhile would hold the file open for writing, and so keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(to, data, 0o700)
}

// Configure replaces the switches of what is started from here on. Place 1001 is named Obby, and 2002 Tycoon.
func (in *Installation) Configure(switches ...string) {
	in.w.T.Helper()
	set := map[string]string{}
	for _, setting := range switches {
		name, value, _ := strings.Cut(setting, "=")
		set[name] = value
	}
	settings, err := json.Marshal(map[string]any{"port": in.w.Port, "preset": Kindest, "set": set, "names": map[string]string{"1001": "Obby", "2002": "Tycoon"}})
	Check(in.w.T, err)
	Check(in.w.T, os.WriteFile(filepath.Join(in.Dir, "studiosim.json"), settings, 0o600))
}

// Use has the hub and its callers, once they are started, take the stub and Studio from this folder.
func (in *Installation) Use() *Installation {
	in.w.Setenv("STUDIO_SIDECAR_STUB", "["+strconv.Quote(in.Stub)+"]")
	in.w.Setenv("ROBLOX_STUDIO_PATH", in.Studio)
	return in
}

// Open starts Studio on a place, as the person would.
func (in *Installation) Open(placeID int) *Studio {
	in.w.T.Helper()
	return in.Run("--task", "EditPlace", "--placeId", strconv.Itoa(placeID), "--universeId", strconv.Itoa(placeID+1))
}

// Run starts Studio with Roblox's arguments.
func (in *Installation) Run(args ...string) *Studio {
	in.w.T.Helper()
	started := in.w.Start(in.w.Command(in.Studio, args...))
	studio := in.Started(started.Command.Process.Pid)
	studio.Process = started
	return studio
}

// Started waits for a Studio from this folder to be ready, whoever started it. Its Process is nil.
func (in *Installation) Started(pid int) *Studio {
	in.w.T.Helper()
	studio := &Studio{t: in.w.T}
	Eventually(in.w.T, "Studio is ready", func() bool {
		ready, err := os.ReadFile(filepath.Join(in.Dir, fmt.Sprintf("studiosim-%d.json", pid)))
		return err == nil && json.Unmarshal(ready, studio) == nil
	})
	return studio
}

// ClientStub starts a StudioMCP whose client is the test, and waits until it has reached the broker's port.
func (in *Installation) ClientStub() *Process {
	in.w.T.Helper()
	command := in.w.Command(in.Stub)
	_, err := command.StdinPipe()
	Check(in.w.T, err)
	stub := in.w.Start(command)
	in.awaitConnection(command.Process.Pid)
	return stub
}

// Orphan starts a StudioMCP whose client has gone without closing its input. It needs a Unix shell.
func (in *Installation) Orphan() process.Info {
	t := in.w.T
	t.Helper()
	input, keptOpen, err := os.Pipe()
	Check(t, err)
	defer input.Close()
	client := in.w.Command("sh", "-c", `"$0" <&3 >/dev/null 2>&1 & echo $!`, in.Stub)
	client.ExtraFiles = []*os.File{input}
	pid, err := strconv.Atoi(strings.TrimSpace(in.w.Run(client).Stdout))
	Check(t, err)
	in.awaitConnection(pid)
	orphan, _ := process.Find(t.Context(), pid)
	t.Cleanup(func() {
		_ = process.End(context.Background(), orphan)
		_ = keptOpen.Close()
	})
	return orphan
}

func (in *Installation) awaitConnection(pid int) {
	in.w.T.Helper()
	Eventually(in.w.T, "the stub reaches the broker's port", func() bool {
		users, _ := process.UsersOfPort(in.w.T.Context(), in.w.Port)
		return slices.Contains(users.Callers, pid)
	})
}
