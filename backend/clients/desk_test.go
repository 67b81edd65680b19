package clients_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/clients/jsonc"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/clients/tomledit"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/process"
)

const (
	cursorFile  = ".cursor/mcp.json"
	codexFile   = ".codex/config.toml"
	vscodeFile  = ".config/Code/User/mcp.json"
	zedFile     = ".config/zed/settings.json"
	desktopFile = ".config/Claude/claude_desktop_config.json"
	claudeFile  = ".claude.json"
)

// desk is one person's computer, with a home folder on disk and stand-ins for the keychain and processes.
type desk struct {
	*testing.T
	machine clients.Machine
	state   statedir.Dir
	db      *store.DB
	call    catalog.Call

	key      string
	keychain error
	onStore  func()
	running  atomic.Pointer[string]
	callers  []catalog.Caller
	started  []clients.Launch
}

func newDesk(t *testing.T, goos string) *desk {
	t.Helper()
	d := &desk{T: t, state: statedir.Dir(t.TempDir())}
	d.machine = clients.Machine{OS: goos, Temp: os.TempDir(), Surroundings: clients.Surroundings{Home: t.TempDir(), Env: map[string]string{}}}
	d.moveProgram("Studio Sidecar")
	var err error
	d.db, err = store.Open(d.state.Path("state.db"))
	d.must(err)
	t.Cleanup(func() { _ = d.db.Close() })
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) moveProgram(folder string) {
	_ = os.Remove(d.machine.Program)
	d.machine.Program = filepath.Join(d.TempDir(), folder, "studio-sidecar")
	d.must(os.MkdirAll(filepath.Dir(d.machine.Program), 0o700))
	d.must(os.WriteFile(d.machine.Program, nil, 0o700))
}

func (d *desk) Stored(context.Context) (string, error) { return d.key, d.keychain }

func (d *desk) Store(_ context.Context, key string) error {
	d.key = key
	if d.onStore != nil {
		d.onStore()
	}
	return nil
}

// service is made afresh for each call, so that whatever a test relies on must be on disk.
func (d *desk) service() *clients.Service {
	return clients.New(clients.Options{
		Machine: func() (clients.Machine, error) { return d.machine, nil },
		Dir:     d.state, DB: d.db, Bus: &events.Bus{}, Keys: d,
		Callers: func() []catalog.Caller { return d.callers },
		Processes: func(_ context.Context, wanted func(string) bool) ([]process.Info, error) {
			if path := d.running.Load(); path != nil && wanted(*path) {
				return []process.Info{{Path: *path}}, nil
			}
			return nil, nil
		},
		Handshake: func(_ context.Context, started clients.Launch) (int, error) {
			d.started = append(d.started, started)
			return 1, nil
		},
	})
}

func (d *desk) path(name string) string {
	return filepath.Join(d.machine.Home, filepath.FromSlash(name))
}

func (d *desk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o600))
}

func (d *desk) read(name string) string {
	d.Helper()
	data, err := os.ReadFile(d.path(name))
	d.must(err)
	return string(data)
}

func (d *desk) edit(name, old, with string) {
	d.Helper()
	d.contains(d.read(name), old)
	d.write(name, strings.Replace(d.read(name), old, with, 1))
}

func (d *desk) value(name string, path ...string) any {
	d.Helper()
	decode := jsonc.Decode
	if strings.HasSuffix(name, ".toml") {
		decode = tomledit.Decode
	}
	values, err := decode(d.read(name))
	d.must(err)
	value, _ := textedit.Lookup(values, path...)
	return value
}

// files reads everything under a folder, by slashed relative path.
func (d *desk) files(dir string) map[string]string {
	found := map[string]string{}
	d.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(data)
		return err
	}))
	return found
}

func (d *desk) status(id string) clients.Status {
	d.Helper()
	overview, err := d.service().List(d.Context(), &d.call, clients.StatusInput{ID: id})
	d.must(err)
	return overview.Clients[0]
}

func (d *desk) is(id string, want clients.State) clients.Status {
	d.Helper()
	status := d.status(id)
	if status.State != want {
		d.Fatalf("%s is %s (%s), want %s", id, status.State, status.Reason, want)
	}
	return status
}

func named(id string) clients.AddInput { return clients.AddInput{Request: clients.Request{ID: id}} }

func (d *desk) try(in clients.AddInput) clients.Report {
	d.Helper()
	report, err := d.service().Add(d.Context(), &d.call, in)
	d.must(err)
	return report
}

func (d *desk) succeeds(report clients.Report, err error) clients.Result {
	d.Helper()
	d.must(err)
	if report.Outcome() != problem.Applied || len(report.Results) == 0 {
		d.Fatalf("got %+v", report.Results)
	}
	return report.Results[0]
}

func (d *desk) add(id string) clients.Result {
	d.Helper()
	return d.succeeds(d.try(named(id)), nil)
}

func (d *desk) remove(id string) clients.Result {
	d.Helper()
	return d.succeeds(d.service().Remove(d.Context(), &d.call, clients.Request{ID: id}))
}

func (d *desk) undo(id string) clients.Result {
	d.Helper()
	return d.succeeds(d.service().Undo(d.Context(), &d.call, clients.Request{ID: id}))
}

func (d *desk) refuses(code string, in clients.AddInput) clients.Result {
	d.Helper()
	report := d.try(in)
	if result := report.Results[0]; report.Outcome() != problem.Refused || result.Problem.Code != code {
		d.Fatalf("want the refusal %s, got %+v", code, result)
	}
	return report.Results[0]
}

// roundTrip registers in a file, checks that only text was inserted and that removing restores it, and returns the registered text.
func (d *desk) roundTrip(id, name, text string) string {
	d.Helper()
	d.write(name, text)
	d.add(id)
	d.is(id, clients.Registered)
	added := d.read(name)
	rest := text
	for i := range len(added) {
		rest = strings.TrimPrefix(rest, added[i:i+1])
	}
	d.equal(rest, "")
	d.equal(d.add(id).Action, clients.Unchanged)
	d.equal(d.read(name), added)
	d.remove(id)
	d.equal(d.read(name), text)
	return added
}

func (d *desk) equal(got, want any) {
	d.Helper()
	if !reflect.DeepEqual(got, want) {
		d.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func (d *desk) contains(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Fatalf("%q is not in %q", part, text)
		}
	}
}
