package assets_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/blake3"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/foldersync"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/problem"
	"studio-sidecar/e2e/harness"
)

func (d *desk) sync(code int, flags ...string) foldersync.Result {
	d.t.Helper()
	return run[foldersync.Result](d, code, append([]string{"assets", "sync", d.art}, flags...)...)
}

func (d *desk) locked() (lock lockfile.Lock) {
	d.t.Helper()
	must(d.t, json.Unmarshal([]byte(d.read(lockfile.Name)), &lock))
	return lock
}

func (d *desk) id(key string) string { return d.locked().Files[key].AssetID }

func (d *desk) writes() int { return d.calls("create") + d.calls("update") }

func TestSyncUploadsOnlyWhatIsNewOrChanged(t *testing.T) {
	d := newDesk(t)
	d.write("ui/buttons/play.png", picture(1))
	d.write("ui/stop.png", picture(2))
	d.write("theme.ogg", sound(1))
	d.write("source/tree.blend", []byte{1})
	d.Setenv("ROBLOX_API_KEY", "")
	equal(t, "a dry run with no key", len(d.sync(0, "--dry-run").Files), 3)
	d.Setenv("ROBLOX_API_KEY", secret)
	if _, err := os.Stat(filepath.Join(d.art, lockfile.Name)); err == nil || d.writes() > 0 {
		t.Fatal("a dry run changed something")
	}
	equal(t, "created", d.sync(0, "--group", group, "--module", "game/src/Assets.luau").Counts.Created, 3)
	play, theme := d.id("ui/buttons/play.png"), d.id("theme.ogg")
	equal(t, "the module's path", d.locked().Module, "../src/Assets.luau")
	says(t, d.read("../src/Assets.luau"), `["ui/buttons/play.png"] = "rbxassetid://`+play+`",`)

	before, lock := len(d.requests()), d.read(lockfile.Name)
	d.Setenv("ROBLOX_API_KEY", "")
	says(t, d.MustCLI("assets", "sync", d.art), "3 unchanged.")
	equal(t, "requests and lock file", []any{len(d.requests()), d.read(lockfile.Name)}, []any{before, lock})

	d.Setenv("ROBLOX_API_KEY", secret)
	d.write("ui/buttons/play.png", picture(3))
	d.write("theme.ogg", sound(2))
	stop := d.id("ui/stop.png")
	must(t, os.Rename(filepath.Join(d.art, "ui", "stop.png"), filepath.Join(d.art, "halt.png")))
	result := d.sync(0)
	equal(t, "counts", result.Counts, queue.Counts{Total: 3, Created: 1, Updated: 1, Deduplicated: 1})
	says(t, result.Files[1].Message, "gets a new id in place of "+theme)
	equal(t, "ids", []string{d.id("ui/buttons/play.png"), d.id("halt.png"), d.id("ui/stop.png")}, []string{play, stop, ""})
	equal(t, "creator", d.cloud.Stats().Assets[3].Creator["groupId"], group)

	must(t, os.Remove(filepath.Join(d.art, "halt.png")))
	d.sync(0)
	if strings.Contains(d.read("../src/Assets.luau"), "halt") || d.id("halt.png") != stop {
		t.Error("a file that is gone should leave the module and keep its id")
	}

	d.cloud.Set(args{"updatable": "Model"})
	d.write("ui/buttons/play.png", picture(4))
	says(t, d.sync(0).Files[0].Message, "the id is new")
	equal(t, "content", d.content(d.id("ui/buttons/play.png")), picture(4))
}

func TestTheModuleIsLuauWhateverTheNames(t *testing.T) {
	d := newDesk(t)
	names := []string{`"] = error() --.png`, `back\slash.png`, "line\nbreak.png", "樹 é.png", "]].png", "end.png"}
	for i, name := range names {
		d.write(name, picture(i))
	}
	d.sync(0)
	d.Autonomous().Studio(1)
	ran := harness.Must[struct{ Result string }](d.Agent(), "roblox_luau_safe", args{"placeId": "1", "code": d.read("assets.luau")})
	var ids map[string]string
	must(t, json.Unmarshal([]byte(ran.Result), &ids))
	equal(t, "entries", len(ids), len(names))
	for i, name := range names {
		equal(t, name, d.content(strings.TrimPrefix(ids[name], "rbxassetid://")), picture(i))
	}
}

func TestATeammatesLockFileIsHonoured(t *testing.T) {
	d := newDesk(t)
	d.write("a.fbx", model(1))
	d.write("b.png", picture(1))
	d.write("twin.png", picture(1))
	d.sync(0, "--group", group)

	other := d.teammate()
	other.Setenv("ROBLOX_CREATOR_USER_ID", "5")
	// As git checks them out on Windows, and as Notepad saves them.
	for _, name := range []string{lockfile.Name, "assets.luau"} {
		other.write(name, []byte(strings.ReplaceAll(other.read(name), "\n", "\r\n")))
	}
	other.write(lockfile.Name, []byte("\ufeff"+other.read(lockfile.Name)))
	says(t, other.MustCLI("assets", "sync", other.art), "3 unchanged.")
	equal(t, "a drop of the same file", other.uploadOne(queue.Deduplicated, filepath.Join(other.art, "a.fbx")).Asset.AssetID, d.id("a.fbx"))

	other.write("a.fbx", model(2))
	other.write("twin.png", picture(2))
	equal(t, "counts", other.sync(0).Counts, queue.Counts{Total: 2, Created: 1, Updated: 1})
	equal(t, "the shared asset", d.content(d.id("b.png")), picture(1))
	equal(t, "creator", d.cloud.Stats().Assets[2].Creator["groupId"], group)

	d.write("a.fbx", model(3))
	says(t, d.sync(1).Files[0].Message, "Someone else has changed")
	equal(t, "content", d.content(d.id("a.fbx")), model(2))
	equal(t, "updated", d.sync(0, "--overwrite").Counts.Updated, 1)
}

func TestASecondCheckoutDoesNotCountAsSharingAnId(t *testing.T) {
	d := newDesk(t)
	d.write("a.fbx", model(1))
	d.sync(0)
	worktree := &desk{World: d.World, t: t, cloud: d.cloud, art: filepath.Join(d.Home, "worktree")}
	must(t, os.CopyFS(worktree.art, os.DirFS(d.art)))
	worktree.write("a.fbx", model(2))
	equal(t, "updated", worktree.sync(0).Counts.Updated, 1)
	equal(t, "the old checkout", d.sync(0).Unchanged, 1)
}

func TestAsphaltsLockFileIsImported(t *testing.T) {
	hash := fmt.Sprintf("%x", blake3.Sum256(picture(1)))
	for version, content := range []string{
		"[entries.\"my art/a.png\"]\nhash = \"%s\"\nasset_id = 4242\n",
		"version = 1\n[inputs.assets.\"a.png\"]\nhash = \"%s\"\nasset_id = 4242\n",
		"version = 2\r\n\r\n[inputs.assets.%s]\r\nasset_id = 4242\r\n",
	} {
		t.Run(fmt.Sprint("version ", version), func(t *testing.T) {
			d := newDesk(t)
			d.write("../asphalt.lock.toml", fmt.Appendf(nil, content, hash))
			d.write("a.png", picture(1))
			d.write("b.png", picture(2))
			equal(t, "imported", d.sync(0).Imported, 1)
			equal(t, "id and uploads", []any{d.id("a.png"), d.writes()}, []any{"4242", 1})
		})
	}
}

func TestDropToolsAndSyncShareOneRecord(t *testing.T) {
	d := newDesk(t)
	d.allow("roblox_sync_assets")
	agent := d.agent()
	d.uploadOne(queue.Created, d.write("a.png", picture(1)))
	harness.Must[assets.Uploaded](agent, "roblox_upload_asset", args{"filePath": d.write("b.png", picture(2))})
	d.write("c.png", picture(3))
	equal(t, "counts", search[foldersync.Result](agent, "roblox_sync_assets", args{"dir": d.art}).Counts, queue.Counts{Total: 3, Created: 1, Deduplicated: 2})
	d.uploadOne(queue.Updated, d.write("c.png", picture(4)))
	equal(t, "deduplicated", d.sync(0).Counts.Deduplicated, 1)
	equal(t, "writes", d.writes(), 4)

	d.cloud.Request(http.MethodPost, "/control/assets/"+d.id("a.png")+"/reject", nil)
	d.MustCLI("assets", "get", d.id("a.png"))
	says(t, d.sync(0).Warnings[0], "Moderation rejected a.png")

	agent.Fails("upload_folder", "roblox_call_tool", args{"name": "roblox_sync_assets", "arguments": args{"dir": d.Home, "dryRun": true}})
	must(t, os.Symlink(d.write("../private.png", picture(5)), filepath.Join(d.art, "link.png")))
	says(t, agent.Call("roblox_call_tool", args{"name": "roblox_sync_assets", "arguments": args{"dir": d.art}}).Text, "outside the folders allowed")
	equal(t, "writes", d.writes(), 4)
}

func TestSyncTouchesNothingThatItCannotTrust(t *testing.T) {
	d := newDesk(t)
	d.write("a.png", picture(1))
	for want, file := range map[string][2]string{
		"merge conflict":        {lockfile.Name, "{\n<<<<<<< HEAD\n"},
		"newer Studio Sidecar":  {lockfile.Name, `{"format": 2, "files": []}`},
		"cannot be understood":  {lockfile.Name, ""},
		"has no asset id":       {lockfile.Name, `{"format": 1, "files": {"a.png": {"assetId": "x"}}}`},
		"not written by a sync": {"assets.luau", "return { mine = true }"},
		"asphalt.lock.toml":     {"asphalt.lock.toml", "version = 3"},
	} {
		path := d.write(file[0], []byte(file[1]))
		says(t, run[problem.Problem](d, 2, "assets", "sync", d.art).Cause, want)
		equal(t, "the file", d.read(file[0]), file[1])
		must(t, os.Remove(path))
	}
	equal(t, "writes", d.writes(), 0)
}

func TestASyncSavesEachResultAtOnceAndResumesOnAnotherComputer(t *testing.T) {
	d := newDesk(t)
	d.pictures(12)
	d.cloud.Faults(
		args{"endpoint": "create", "act": true, "drop": true},
		args{"endpoint": "create", "skip": 5, "times": -1, "status": 429, "headers": args{"retry-after": "600"}},
	)
	d.Start(d.Sidecar("assets", "sync", d.art, "--yes"))
	harness.Eventually(t, "the lock file has what is known", func() bool {
		lock, err := lockfile.Read(d.art)
		return err == nil && len(lock.Files) == 5 && len(lock.Unsure) == 1
	})
	d.StartHub().Kill()
	d.cloud.Faults()

	ci := d.teammate()
	equal(t, "counts", ci.sync(3).Counts, queue.Counts{Total: 7, Created: 6, Indeterminate: 1})
	equal(t, "assets", len(d.cloud.Stats().Assets), 12)
	equal(t, "created", ci.sync(0, "--resend").Counts.Created, 1)
	equal(t, "unsure", len(ci.locked().Unsure), 0)
}

func TestWatchingWaitsForAFileToSettleAndAsksBeforeANewId(t *testing.T) {
	d := newDesk(t)
	d.write("a.fbx", model(0))
	d.write("theme.ogg", sound(1))
	watch := d.Start(d.Sidecar("assets", "sync", d.art, "--watch", "--yes"))
	printed := func(text string) {
		t.Helper()
		harness.Eventually(t, "the watch prints "+text, func() bool { return strings.Contains(watch.Stdout.String(), text) })
	}
	printed("2 created")
	theme := d.id("theme.ogg")

	// An exporter that takes its time. The count of updates means something only if this machine kept up.
	keptUp := true
	for i := range 30 {
		began := time.Now()
		d.write("a.fbx", model(i+1))
		time.Sleep(100 * time.Millisecond)
		keptUp = keptUp && time.Since(began) < time.Second
	}
	d.write("theme.ogg", sound(2))
	printed("needs new id")
	harness.Eventually(t, "the model is updated", func() bool { return string(d.content(d.id("a.fbx"))) == string(model(30)) })
	if keptUp {
		equal(t, "updates", d.calls("update"), 1)
	}
	equal(t, "the id, before the person agrees", []any{d.id("theme.ogg"), d.calls("create")}, []any{theme, 2})

	printed("1 updated")
	equal(t, "created", d.sync(0).Counts.Created, 1)
	person := d.Person()
	watches := func() []foldersync.Watch { return harness.Do[assets.Watches](t, person, "assets_watches", nil).Watches }
	harness.Eventually(t, "the question goes", func() bool { return len(watches()[0].Last.Asking) == 0 })
	watch.Kill()
	harness.Eventually(t, "the watch ends with its command", func() bool { return len(watches()) == 0 })
}
