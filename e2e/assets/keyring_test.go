package assets_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/e2e/harness"
)

// keyring is a real gnome-keyring on a session bus of the test's own.
type keyring struct {
	*harness.Process
	bus     *dbus.Conn
	notices chan string
}

// deskWithKeyring has an unlocked keychain with no key in it.
func deskWithKeyring(t *testing.T, cloudFlags ...string) (*desk, *keyring) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a throwaway keychain is only to be had on Linux")
	}
	d := bareDesk(t, cloudFlags...)
	// A socket's path must be short.
	sockets, err := os.MkdirTemp("", "keyring")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	address := "unix:path=" + filepath.Join(sockets, "bus")
	d.Setenv("XDG_RUNTIME_DIR", sockets)
	d.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	config := filepath.Join(harness.Root(), "e2e", "desktop", "gui", "testdata", "bus.conf")
	d.Start(d.Command("dbus-daemon", "--config-file", config, "--address", address))
	k := &keyring{notices: make(chan string, 100)}
	harness.Eventually(t, "the bus starts", func() bool {
		k.bus, err = dbus.Connect(address)
		return err == nil
	})
	t.Cleanup(func() { _ = k.bus.Close() })
	daemon := d.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Stdin = strings.NewReader("test")
	k.Process = d.Start(daemon)
	harness.Eventually(t, "the keyring starts", func() (owned bool) {
		_ = k.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.secrets").Store(&owned)
		return owned
	})
	k.hearNotifications(t)
	return d, k
}

func (k *keyring) hearNotifications(t *testing.T) {
	const name = "org.freedesktop.Notifications"
	must(t, k.bus.ExportMethodTable(map[string]any{
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"body"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			k.notices <- title + ": " + body
			return 1, nil
		},
	}, "/org/freedesktop/Notifications", name))
	_, err := k.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	must(t, err)
}

func (k *keyring) notified(t *testing.T, text string) {
	t.Helper()
	harness.Eventually(t, "a notification says "+text, func() bool { return len(k.notices) > 0 && strings.Contains(<-k.notices, text) })
}

func (d *desk) setKey(input string) harness.Result {
	command := d.Sidecar("key", "set")
	command.Stdin = strings.NewReader(input)
	return d.Run(command)
}

func TestTheKeyIsKeptInTheKeychainAndDescribed(t *testing.T) {
	d, _ := deskWithKeyring(t)
	equal(t, "source", run[apikey.Status](d, 1, "key", "status").Source, "none")
	says(t, d.CLI("upload", d.write("a.png", picture(1)), "--yes").Stderr, "No Open Cloud key", "key set")

	// As Windows PowerShell saves it: UTF-16 with a byte order mark and a line end.
	utf16 := "\xff\xfe" + strings.Join(strings.Split(secret+"\r\n", ""), "\x00") + "\x00"
	says(t, d.setKey(utf16).Stdout, "system keychain", "SimulatedDeveloper", "asset:read, asset:write", "It can upload")
	refused := d.setKey("an-invalid-key")
	equal(t, "exit code of a bad key", refused.Code, 2)
	says(t, refused.Stderr, "Invalid API Key", "not stored")

	d.StartHub().Kill()
	row := d.uploadOne(queue.Created, filepath.Join(d.art, "a.png"))
	equal(t, "creator", row.Asset.CreatorUserID, owner)
	says(t, d.MustCLI("call", "roblox_get_status"), `"openCloudConfigured": true`, `"defaultCreatorConfigured": true`)

	d.cloud.Set(args{"read-only-key": true})
	says(t, run[apikey.Status](d, 1, "key", "status").Problems[0].Cause, "lacks asset:write")
	says(t, d.setKey("an-expired-key").Stdout, "has expired", "Expires: 2026-01-01")
	d.MustCLI("key", "remove")
	equal(t, "source after removal", run[apikey.Status](d, 1, "key", "status").Source, "none")
}

func TestEachStateFolderHasItsOwnKey(t *testing.T) {
	d, _ := deskWithKeyring(t)
	other := d.teammate()
	other.Setenv("DBUS_SESSION_BUS_ADDRESS", d.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	equal(t, "exit code", d.setKey(secret).Code, 0)
	equal(t, "exit code", other.setKey("an-expired-key").Code, 0)
	other.MustCLI("key", "remove")
	run[apikey.Status](d, 0, "key", "status")
}

func TestAKeychainThatIsAbsentLockedOrSilentIsNamedAndNoFileStandsIn(t *testing.T) {
	d, k := deskWithKeyring(t)
	equal(t, "exit code", d.setKey(secret).Code, 0)
	file := d.write("a.png", picture(1))

	// A stopped daemon blocks its callers, as one does that shows an unlock prompt.
	must(t, k.Command.Process.Signal(stopSignal))
	says(t, d.CLI("upload", file, "--yes").Stderr, "keychain is locked or missing", "did not answer")
	must(t, k.Command.Process.Signal(continueSignal))

	collections := []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}
	must(t, k.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, collections).Err)
	says(t, d.CLI("upload", file, "--yes").Stderr, "keychain is locked or missing")

	headless := d.teammate()
	result := headless.setKey(secret)
	equal(t, "exit code", result.Code, 2)
	says(t, result.Stderr, "keychain is locked or missing", "ROBLOX_API_KEY")
	headless.searchForKey(headless.Home)
	equal(t, "uploads", d.calls("create"), 0)
}

// Linux's numbers, so that this file also builds where the names do not exist.
const stopSignal, continueSignal = syscall.Signal(19), syscall.Signal(18)

func (d *desk) searchForKey(dir string) {
	d.t.Helper()
	files := 0
	must(d.t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(secret)) {
			d.t.Errorf("%s holds the key", path)
		}
		files++
		return err
	}))
	if files < 3 {
		d.t.Fatalf("there was nothing to search in %s", dir)
	}
}

// descendants returns the ids of a process's children, and of theirs.
func descendants(pid string) (all []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			all = append(append(all, child), descendants(child)...)
		}
	}
	return all
}

func TestTheKeyIsInNoFileLogReplyOrChildEnvironment(t *testing.T) {
	d, _ := deskWithKeyring(t)
	d.AutoStart = true
	d.Setenv("ROBLOX_API_KEY", secret)
	d.Setenv("ROBLOX_UPLOAD_ROOT", d.art)
	d.pictures(3)
	// The hub is started by a client that has the key, and starts a stub of its own.
	agent := d.agent()
	shown := []string{agent.Call("roblox_list_studios", nil).Text}
	events := d.Start(d.Sidecar("events"))
	stored := d.setKey(secret)
	shown = append(shown, stored.Stdout, stored.Stderr, d.CLI("key", "set", secret).Stderr, d.CLI("key", secret).Stderr)

	d.cloud.Faults(args{"endpoint": "create", "status": 400, "body": "The request with " + secret + " is malformed"})
	echoed := agent.Call("roblox_upload_asset", args{"filePath": filepath.Join(d.art, "icon-000.png")}).Text
	says(t, echoed, "is malformed")
	for _, command := range [][]string{
		{"upload", d.art}, {"assets", "status"}, {"assets", "list"}, {"key", "status"}, {"config", "list"}, {"call", "roblox_get_status"},
	} {
		shown = append(shown, d.MustCLI(append(command, "--json", "--yes")...))
	}
	if strings.Contains(strings.Join(shown, "")+echoed+events.Stdout.String(), secret) {
		t.Error("a reply holds the key")
	}
	d.searchForKey(d.Home)

	hub := strconv.Itoa(d.hubPID())
	children := descendants(hub)
	if len(children) == 0 {
		t.Fatal("the hub has no child to look at")
	}
	for _, pid := range append(children, hub) {
		for _, part := range []string{"environ", "cmdline"} {
			if content, _ := os.ReadFile(filepath.Join("/proc", pid, part)); bytes.Contains(content, []byte(secret)) {
				t.Errorf("the %s of process %s holds the key", part, pid)
			}
		}
	}
	for _, request := range d.requests() {
		if open := strings.HasPrefix(request.URL, "/assets/") || strings.HasPrefix(request.URL, "/cloud/"); !open && request.KeyHash != "" {
			t.Errorf("%s was sent the key", request.URL)
		}
	}
}

func TestRemovingTheKeyHoldsWhatWasQueuedWithIt(t *testing.T) {
	d, _ := deskWithKeyring(t)
	d.setKey(secret)
	d.pictures(3)
	d.cloud.Faults(args{"endpoint": "create", "times": -1, "status": 429, "headers": args{"retry-after": "3"}})
	person := d.Person()
	review := harness.Do[assets.Review](t, person, "assets_review", assets.ReviewInput{Paths: []string{d.art}})
	harness.Do[queue.Batch](t, person, "assets_send", assets.SendInput{Choices: []assets.Choice{review.Items[0].Choice, review.Items[1].Choice}})
	d.MustCLI("key", "remove")
	equal(t, "counts", run[queue.Batch](d, 1, "assets", "status", "--wait").Counts, queue.Counts{Total: 2, Held: 2})

	d.cloud.Faults()
	d.setKey(secret)
	equal(t, "counts", run[queue.Batch](d, 0, "assets", "status", "--wait").Counts, queue.Counts{Total: 2, Created: 2})
}
