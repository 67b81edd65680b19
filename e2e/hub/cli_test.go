package hub_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"studio-sidecar/e2e/harness"
)

func TestExitCodesSayWhetherAnythingRan(t *testing.T) {
	t.Parallel()
	w, studio, _ := harness.Ready(t, harness.Kindest, 1001, "--game", "demo")
	for _, want := range []struct {
		args           []string
		code           int
		stdout, stderr string
	}{
		{[]string{"luau", "--place", "1001", "print('hi') return 6 * 7"}, 0, "42\n", "print: hi"},
		{[]string{"luau", "--place", "1001", "error('boom')"}, 1, "", "code:1: boom"},
		{[]string{"luau", "--place", "2002", "return 1"}, 2, "", "No Studio has place 2002 open"},
		{[]string{"call", "roblox_luau_safe", `{"placeId":1001,"code":"error('x')"}`}, 1, `"ok": false`, ""},
		{[]string{"call", "roblox_luau_safe", `{placeId:1001}`}, 2, `"bad_arguments"`, "kept their quotes"},
		{[]string{"call", "roblox_luau_safe", `{"placeId":1001,"cod":"x"}`}, 2, "", `"cod" is not known`},
		{[]string{"call", "settings_set", `{"key":"profile","value":"observe"}`}, 2, `"unknown_tool"`, ""},
		{[]string{"extract", "--place", "1001", "out"}, 0, filepath.Join(w.Home, "out") + " has ", ""},
		{[]string{"config", "set", "tools.roblox_luau", "deny"}, 2, "", "no tool named"},
	} {
		got := w.CLI(want.args...)
		if got.Code != want.code || !strings.Contains(got.Stdout, want.stdout) || !strings.Contains(got.Stderr, want.stderr) {
			t.Errorf("%q: %+v", want.args, got)
		}
	}
	studio.Post("/fault?kind=garble-reply")
	if got := w.CLI("luau", "--place", "1001", "return 1"); got.Code != 3 {
		t.Errorf("a lost reply: %+v", got)
	}
	fromRoot := w.Sidecar("extract", "--place", "1001", "out")
	fromRoot.Dir = string(filepath.Separator)
	if got := w.Run(fromRoot); got.Code != 2 || !strings.Contains(got.Stderr, "relative path") {
		t.Errorf("a relative path with no working folder: %+v", got)
	}
}

func TestCodeIsReadAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	w, _, _ := harness.Ready(t, harness.Kindest, 1001)
	const code = "local word = 'é'\r\nreturn word\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(code)
	for saved, want := range map[string]string{code: "é\n", "\uFEFF" + code: "é\n", utf16: "é\n", "return '\xe9'": "Save it as UTF-8"} {
		if err := os.WriteFile(filepath.Join(w.Home, "code.luau"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := w.CLI("luau", "--place", "1001", "--file", "code.luau"); !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("%q: %+v", saved, got)
		}
	}
}
