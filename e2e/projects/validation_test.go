//go:build unix

package projects_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"studio-sidecar/backend/files"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/validation"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

func (f folder) configure(checks project.Validation) {
	config, _ := json.Marshal(project.Config{Version: 1, Validation: checks})
	f.write(".sidecar/project.jsonc", string(config))
}

func shell(name, script string) project.Command {
	return project.Command{Name: name, Command: "sh", Args: []string{"-c", script}, ContinueOnFailure: true}
}

func TestStyLuaAndSeleneJudgeATransaction(t *testing.T) {
	t.Parallel()
	stylua, err := toolbox.StyLua()
	if err != nil {
		t.Fatal(err)
	}
	selene, err := toolbox.Selene()
	if err != nil {
		t.Fatal(err)
	}
	w := harness.New(t, harness.Kindest).Autonomous()
	f := newFolder(t, w, "game", map[string]string{"src/a.lua": "return 1\n"})
	f.configure(project.Validation{
		Commands: []project.Command{
			{Name: "format", Command: stylua[0], Args: append(stylua[1:], "--check", "src")},
			{Name: "lint", Command: selene, Args: []string{"src"}},
		},
		Profiles: map[string][]string{"changed": {"format", "lint"}},
	})
	f.mustCLI("project", "trust", "--yes")
	mentions(t, f.mustCLI("project", "validate"), "format: passed", "lint: passed")

	agent := f.agent()
	apply := func(source string, rollBack bool) files.Output {
		return harness.Must[files.Output](agent, "roblox_files", args{
			"operations": []args{writing("src/a.lua", source)}, "validationProfile": "changed", "rollBackOnFailure": rollBack,
		})
	}
	out := apply("return   2\n", true)
	if checks := out.Validation.Checks; !out.RolledBack || out.Applied || checks[0].Status != validation.Failed || checks[1].Status != validation.NotRun {
		t.Fatalf("%+v %+v", out, out.Validation)
	}
	f.expect("src/a.lua", "return 1\n")

	out = apply("return missing\n", false)
	mentions(t, out.Validation.Checks[1].Output, "undefined_variable", "src/a.lua:1")
	f.expect("src/a.lua", "return missing\n")
	if result := f.cli("project", "validate", "lint"); result.Code != 1 {
		t.Errorf("%+v", result)
	}
	agent.Fails("no_profile", "roblox_validate", args{"profile": "chnaged"})
}

func TestCommandsRunOnlyAsTheyWereTrusted(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	f := newFolder(t, w, "clone", map[string]string{"check.sh": "#!/bin/sh\necho x >> ran\n"})
	if err := os.Chmod(f.path("check.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	f.configure(project.Validation{})
	if result := f.cli("project", "validate"); result.Code != 1 || !strings.Contains(result.Stdout, "not-configured") {
		t.Fatalf("%+v", result)
	}

	agent, command := f.agent(), project.Command{Name: "check", Command: "./check.sh"}
	f.configure(project.Validation{Commands: []project.Command{command}})
	agent.Fails("untrusted", "roblox_validate", nil)
	agent.Fails("unknown_tool", "roblox_call_tool", args{"name": "projects_trust"})
	agent.Fails("untrusted", "roblox_files", args{"operations": []args{writing("a.txt", "")}, "validationProfile": "default"})
	if f.cli("project", "trust").Code != 2 || f.cli("project", "validate", "--yes").Code != 2 {
		t.Fatal("it was trusted with nobody asked")
	}
	f.expect("ran", absent)
	mentions(t, f.mustCLI("project", "trust", "--yes"), "./check.sh")
	f.mustCLI("project", "validate")

	command.Env = map[string]string{"BASH_ENV": "other.sh"}
	f.configure(project.Validation{Commands: []project.Command{command}})
	mentions(t, agent.Fails("untrusted", "roblox_validate", nil).Cause, "changed")
	f.mustCLI("project", "trust", "--yes")
	out := harness.Must[files.Output](agent, "roblox_files", args{
		"operations": []args{writing("check.sh", "#!/bin/sh\necho y >> ran\n")}, "validationProfile": "default",
	})
	mentions(t, string(out.Validation.Status)+out.Validation.Note, "failed", "changed")
	f.expect("ran", "x\n")
}

func TestChecksAreBounded(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	w.Setenv("ROBLOX_API_KEY", "a-secret-key")
	f := newFolder(t, w, "game", nil)
	hang := shell("hang", "sleep 600 & wait")
	hang.TimeoutMs = 200
	f.configure(project.Validation{MaxOutputChars: 100, Commands: []project.Command{
		hang, shell("flood", "echo first; seq 300000; echo last; exit 7"), shell("key", `echo "[$ROBLOX_API_KEY]"`),
		{Name: "missing", Command: "no-such-linter"},
	}})
	f.mustCLI("project", "trust", "--yes")
	result := harness.Must[validation.Result](f.agent(), "roblox_validate", nil)
	checks := result.Checks
	if result.Status != validation.Failed || checks[0].Status != validation.TimedOut || checks[1].ExitCode != 7 ||
		len(checks[1].Output) > 150 || checks[2].Output != "[]\n" || checks[3].Status != validation.NotRun {
		t.Fatalf("%+v", result)
	}
	mentions(t, checks[1].Output+checks[3].Output, "first", "bytes left out", "last", "no-such-linter was not found")
}
