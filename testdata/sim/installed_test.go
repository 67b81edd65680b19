package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUnderRobloxNames(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	studioPath, stubPath := filepath.Join(dir, "RobloxStudioBeta.exe"), filepath.Join(dir, "StudioMCP.exe")
	check(t, os.WriteFile(studioPath, must(os.ReadFile(os.Args[0])), 0o755))
	check(t, os.Link(studioPath, stubPath))
	settings := `{"port": ` + freePort() + `, "preset": "kindest", "names": {"5": "Obby"}}`
	check(t, os.WriteFile(filepath.Join(dir, "studiosim.json"), []byte(settings), 0o644))
	file := filepath.Join(dir, "my place.rbxl")
	check(t, os.WriteFile(file, nil, 0o644))
	stub := connect(t, command(t, stubPath))

	const startPage = "…Place is not open"
	for _, c := range []struct {
		args []string
		row  string
	}{
		{[]string{"--task", "EditPlace", "--placeId", "5", "--universeId", "6"}, `…"name":"Obby (placeId: 5)"`},
		{[]string{"-launchIntentString", `{"task":"EditPlace","universeid":"6","placeid":"7"}`}, `…"placeId":7`},
		{[]string{"--task", "EditFile", "--localPlaceFile", file}, `…"name":"my place.rbxl"`},
		{[]string{"-task", "StartServer", "-parentPid", "1"}, `…"mode":"Play","name":null`},
		{[]string{"--task", "EditPlace", "--placeId", "5"}, startPage},
		{append([]string{"--task", "EditFile", "--localPlaceFile"}, strings.Fields(file)...), startPage},
	} {
		cmd := command(t, studioPath, c.args...)
		cmd.Env = append(cmd.Env, "HOME="+home)
		studio := awaitStudio(t, cmd)
		stub.awaitListed(studio)
		expect(t, strings.Join(c.args, " "), stub.list(), c.row)
		ready := must(os.ReadFile(filepath.Join(dir, fmt.Sprintf("studiosim-%d.json", studio.PID))))
		expect(t, "the ready file", string(ready), "…"+studio.Control)

		studio.post("/set?auth=401")
		logs := must(filepath.Glob(filepath.Join(home, "Library/Logs/Roblox", fmt.Sprintf("*_%05X_last.log", studio.PID))))
		eventually(t, "the log has the command line and a 401", func() bool {
			log := string(must(os.ReadFile(logs[0])))
			return strings.HasPrefix(log, strings.Join(cmd.Args, " ")) && strings.Contains(log, "401 Unauthorized")
		})
		kill(cmd)
		eventually(t, "Studio is gone", func() bool { return stub.list() == `{"studios":[]}` })
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"":                                 "…name a command",
		"mcp":                              "…give the broker's port",
		"mcp --port 1 --preset nice":       `…no preset "nice"`,
		"mcp --port 1 --set speed=1":       `…no switch "speed"`,
		"studio --port 1 --set latency=67": "…latency takes a duration",
		"studio --port 1 --game pong":      `…no game "pong"`,
		"studio --port 1 --load missing":   "…loading missing",
	} {
		output, _ := command(t, os.Args[0], strings.Fields(args)...).CombinedOutput()
		expect(t, args, string(output), want)
	}
}
