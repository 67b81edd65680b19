package install

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/problem"
)

// put creates files that were last changed so many days ago.
func put(t *testing.T, folder string, daysAgo int, names ...string) {
	t.Helper()
	at := time.Now().AddDate(0, 0, -daysAgo)
	for _, name := range names {
		path := filepath.Join(folder, name)
		for _, err := range []error{os.MkdirAll(folder, 0o700), os.WriteFile(path, nil, 0o600), os.Chtimes(path, at, at)} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func only(name, value string) func(string) string {
	return func(asked string) string { return map[string]string{name: value}[asked] }
}

func TestTheStubFollowsStudioThroughUpdates(t *testing.T) {
	local := filepath.Join(t.TempDir(), "Zoë [admin] Ng", "Local")
	version := func(name string) string { return filepath.Join(local, "Roblox", "Versions", name) }
	expect := func(folder string, running ...string) {
		t.Helper()
		got, err := layoutFor("windows", only("LOCALAPPDATA", local)).stub(running)
		if want := filepath.Join(folder, "StudioMCP.exe"); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	put(t, version("version-b"), 14, "RobloxStudioBeta.exe", "StudioMCP.exe")
	put(t, version("version-stray"), 0, "StudioMCP.exe")
	put(t, version("version-player"), 0, "RobloxPlayerBeta.exe")
	expect(version("version-b"))

	put(t, version("version-a"), 7, "RobloxStudioBeta.exe", "StudioMCP.exe")
	expect(version("version-a"))
	expect(version("version-b"), filepath.Join(version("version-b"), "RobloxStudioBeta.exe"))

	bloxstrap := filepath.Join(local, "Bloxstrap", "Versions", "version-c")
	put(t, bloxstrap, 1, "RobloxStudioBeta.exe", "StudioMCP.exe")
	expect(bloxstrap)
}

func TestStudioIsFoundInTheUsersOwnApplications(t *testing.T) {
	home := t.TempDir()
	bundle := filepath.Join(home, "Applications", "RobloxStudio.app")
	inside := filepath.Join(bundle, "Contents", "MacOS")
	put(t, inside, -1, "RobloxStudio", "StudioMCP")
	if got, err := layoutFor("darwin", only("HOME", home)).stub(nil); got != filepath.Join(inside, "StudioMCP") {
		t.Errorf("the stub is %q, %v", got, err)
	}
	if got, err := StudioExecutable(bundle); got != filepath.Join(inside, "RobloxStudio") {
		t.Errorf("the bundle's executable is %q, %v", got, err)
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	local := t.TempDir()
	windows := func() layout { return layoutFor("windows", only("LOCALAPPDATA", local)) }
	expect := func(code string) func(string, error) {
		return func(_ string, err error) {
			t.Helper()
			if !problem.Has(err, code) {
				t.Errorf("got %v, want %s", err, code)
			}
		}
	}
	expect(CodeUnavailable)(layoutFor("linux", os.Getenv).stub([]string{"/opt/RobloxStudioBeta.exe"}))
	expect(CodeMissing)(windows().stub(nil))
	expect(CodeMissing)(StudioExecutable(filepath.Join(local, "version-old", "RobloxStudioBeta.exe")))
	put(t, filepath.Join(local, "Roblox", "Versions", "version-a"), 0, "RobloxStudioBeta.exe")
	expect(CodeStubMissing)(windows().stub(nil))
}

func TestASandboxedClientCannotRedirectTheStub(t *testing.T) {
	variable := map[string]string{"windows": "LOCALAPPDATA", "darwin": "HOME"}[runtime.GOOS]
	if variable == "" {
		t.Skip("Studio's folders belong to the system only on Windows and macOS")
	}
	want := variable + "=" + os.Getenv(variable)
	sandbox := t.TempDir()
	t.Setenv(variable, sandbox)
	if env := Environment(); !slices.Contains(env, want) || slices.Contains(env, variable+"="+sandbox) {
		t.Errorf("want %s in %q", want, env)
	}
	if strings.HasPrefix(LogDir(), sandbox) {
		t.Errorf("the logs are looked for in %s", LogDir())
	}
}
