package packages

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/app/icon"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestPackageDeb(t *testing.T) {
	deb, root := built(t, "*.deb"), "/"
	if os.Geteuid() == 0 && !exists("/usr/bin/studio-sidecar") {
		dpkg := func(args ...string) {
			// With SUDO_USER, removing the package would remove that user's real client entries.
			run(t, exec.Command("env", append([]string{"-u", "SUDO_USER", "dpkg"}, args...)...))
		}
		t.Cleanup(func() { dpkg("--purge", "studio-sidecar") })
		dpkg("--install", deb)
	} else {
		t.Log("unpacking it instead of installing it, which takes root and must not replace an installed copy")
		root = t.TempDir()
		run(t, exec.Command("dpkg-deb", "--extract", deb, root))
	}
	program := filepath.Join(root, "usr/bin/studio-sidecar")
	t.Run("main job", func(t *testing.T) { mainJob(t, program) })
	t.Run("window", func(t *testing.T) {
		w := harness.New(t, harness.Kindest)
		w.Binaries.Sidecar = program
		t.Setenv("STUDIO_SIDECAR_TEST_BIN", filepath.Dir(program))
		w.AutoStart = true
		desktop := gui.StartDesktop(t, w)
		desktop.Launch()
		desktop.Window().See("Get started")
	})
}

func TestPackageTarball(t *testing.T) {
	dir := t.TempDir()
	run(t, exec.Command("tar", "-xzf", built(t, "*.tar.gz"), "-C", dir))
	licences := read(t, filepath.Join(dir, "studio-sidecar", "THIRD-PARTY-LICENSES.txt"))
	for _, part := range []string{"Go ", "fyne.io/systray ", "github.com/wailsapp/wails/v2 ", "react "} {
		if !strings.Contains(licences, "==== "+part) {
			t.Errorf("the licences lack %s", part)
		}
	}
	mainJob(t, filepath.Join(dir, "studio-sidecar", "studio-sidecar"))
}

func TestPackageGoInstall(t *testing.T) {
	needPackages(t)
	clone, bin := t.TempDir(), t.TempDir()
	run(t, exec.Command("git", "clone", "--quiet", "--depth=1", "file://"+harness.Root(), clone))
	install := exec.Command("go", "install", ".")
	install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin)
	run(t, install)
	harness.Check(t, os.RemoveAll(clone))
	mainJob(t, filepath.Join(bin, "studio-sidecar"))
}

// mainJob registers, guards, runs Luau, extracts and uploads, with a hub that the program starts itself.
func mainJob(t *testing.T, program string) {
	const place = 4100
	w := harness.New(t, harness.Kindest)
	w.Binaries.Sidecar, w.AutoStart = program, true
	w.Studio(place, "--game", "demo")
	w.StartCloud()
	w.Setenv("ROBLOX_API_KEY", "simulated-key")
	w.Setenv("ROBLOX_CREATOR_USER_ID", "1000001")
	w.Setenv("ROBLOX_UPLOAD_ROOT", w.Home)
	w.MustCLI("config", "set", "profile", "autonomous", "--yes")
	w.MustCLI("config", "set", "tools.roblox_upload_asset", "allow", "--yes")
	if config := read(t, registerCursor(t, w)); !strings.Contains(config, program) {
		t.Errorf("registered %s", config)
	}

	agent := w.Agent()
	harness.Must[any](agent, "roblox_place_guard", harness.Args{"placeId": place})
	if out := harness.Must[struct{ Result string }](agent, "roblox_luau_safe", harness.Args{"placeId": place, "code": "return game.PlaceId"}); out.Result != "4100" {
		t.Errorf("Luau gave %+v", out)
	}
	snapshot := harness.Args{"placeId": place, "outDir": filepath.Join(w.Home, "snapshot")}
	if harness.Must[struct{ ScriptCount int }](agent, "roblox_extract_place", snapshot).ScriptCount == 0 {
		t.Error("no script was extracted")
	}
	picture := filepath.Join(w.Home, "badge.png")
	harness.Check(t, os.WriteFile(picture, icon.PNG(icon.App(64)), 0o600))
	type uploaded struct{ Asset struct{ AssetID string } }
	if harness.Must[uploaded](agent, "roblox_upload_asset", harness.Args{"filePath": picture}).Asset.AssetID == "" {
		t.Error("the upload has no id")
	}
}
