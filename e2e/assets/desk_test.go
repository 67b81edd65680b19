// Package assets_test drives uploads through the real binaries, against the simulated Open Cloud.
package assets_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
)

type args = harness.Args

const (
	secret = "Zm9yIHRlc3RzIG9ubHk+/c2VjcmV0IGtleQ=="
	owner  = "1000001"
	group  = "2000002"
)

// desk is a machine with a key in its environment and one folder that agents may upload from.
type desk struct {
	*harness.World
	t     *testing.T
	cloud *harness.Cloud
	art   string
}

func newDesk(t *testing.T, cloudFlags ...string) *desk {
	t.Helper()
	d := bareDesk(t, cloudFlags...)
	d.StartHub()
	d.Setenv("ROBLOX_API_KEY", secret)
	d.Setenv("ROBLOX_UPLOAD_ROOT", d.art)
	return d
}

// bareDesk has no key and no hub yet.
func bareDesk(t *testing.T, cloudFlags ...string) *desk {
	t.Helper()
	t.Parallel()
	w := harness.New(t, "")
	d := &desk{World: w, t: t, art: filepath.Join(w.Home, "game", "my art")}
	d.cloud = w.StartCloud(append([]string{"--processing", "0", "--moderation", "0"}, cloudFlags...)...)
	must(t, os.MkdirAll(d.art, 0o755))
	return d
}

// teammate is another machine that uses the same cloud and a copy of the same folder.
func (d *desk) teammate() *desk {
	w := harness.New(d.t, "")
	for _, name := range []string{"STUDIO_SIDECAR_CLOUD_URL", "ROBLOX_API_KEY"} {
		w.Setenv(name, d.Getenv(name))
	}
	other := &desk{World: w, t: d.t, cloud: d.cloud, art: filepath.Join(w.Home, "clone")}
	must(d.t, os.CopyFS(other.art, os.DirFS(d.art)))
	return other
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in: %s", part, text)
		}
	}
}

func encodePNG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, picture)
	return out.Bytes()
}

// picture is an opaque PNG that differs for each number.
func picture(number int) []byte {
	canvas := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	for i := range 16 {
		canvas.SetNRGBA(i%4, i/4, color.NRGBA{R: uint8(number), G: uint8(number >> 8), B: uint8(i), A: 255})
	}
	return encodePNG(canvas)
}

func model(number int) []byte { return fmt.Appendf(nil, "; FBX 7.4.0 project file\n; %d\n", number) }
func sound(number int) []byte { return fmt.Appendf(nil, "OggS sound %d", number) }

// write saves a file under the art folder and returns its path.
func (d *desk) write(name string, content []byte) string {
	d.t.Helper()
	path := filepath.Join(d.art, filepath.FromSlash(name))
	must(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(d.t, os.WriteFile(path, content, 0o644))
	return path
}

func (d *desk) read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.art, filepath.FromSlash(name)))
	must(d.t, err)
	return string(content)
}

func (d *desk) pictures(count int) {
	for i := range count {
		d.write(fmt.Sprintf("icon-%03d.png", i), picture(i))
	}
}

// run runs a command with --json and --yes, requires an exit code, and decodes what it printed.
func run[Out any](d *desk, code int, command ...string) (out Out) {
	d.t.Helper()
	result := d.CLI(append(command, "--json", "--yes")...)
	if err := json.Unmarshal([]byte(result.Stdout), &out); result.Code != code || err != nil {
		d.t.Fatalf("%q exited with %d, want %d (%v):\n%.3000s%s", command, result.Code, code, err, result.Stdout, result.Stderr)
	}
	return out
}

func (d *desk) upload(code int, arguments ...string) queue.Batch {
	d.t.Helper()
	return run[queue.Batch](d, code, append([]string{"upload"}, arguments...)...)
}

// uploadOne uploads a file, requires a verdict, and returns its row.
func (d *desk) uploadOne(verdict queue.Verdict, arguments ...string) queue.Row {
	d.t.Helper()
	code := map[queue.Verdict]int{queue.Failed: 1, queue.Indeterminate: 3}[verdict]
	batch := d.upload(code, arguments...)
	if len(batch.Rows) != 1 || batch.Rows[0].Verdict != verdict {
		d.t.Fatalf("want one row that is %s, got %+v", verdict, batch)
	}
	return batch.Rows[0]
}

// agent is an MCP client that is never asked about uploads.
func (d *desk) agent() *harness.Agent {
	d.t.Helper()
	for _, tool := range []string{"upload_asset", "update_asset", "archive_asset"} {
		d.allow("roblox_" + tool)
	}
	return d.Agent()
}

func (d *desk) allow(tool string) {
	d.t.Helper()
	d.MustCLI("config", "set", "tools."+tool, "allow", "--yes")
}

// send takes every proposal of a review, as the window's button does, and waits for the verdicts.
func (d *desk) send(person *hubclient.Client, review assets.Review) queue.Batch {
	d.t.Helper()
	var in assets.SendInput
	for _, item := range review.Items {
		if item.Problem == nil {
			in.Choices = append(in.Choices, item.Choice)
		}
	}
	sent := harness.Do[queue.Batch](d.t, person, "assets_send", in)
	return harness.Do[queue.Batch](d.t, person, "assets_batch", assets.BatchInput{BatchID: sent.BatchID, Wait: true})
}

func (d *desk) calls(endpoint string) int { return d.cloud.Stats().Calls[endpoint] }

func (d *desk) content(id string) []byte {
	return d.cloud.Request(http.MethodGet, "/control/assets/"+id+"/content", nil)
}

type cloudRequest struct {
	Endpoint, Method, URL, ContentType, KeyHash, FileType string
	JSON                                                  map[string]any
	Parts                                                 []string
}

func (d *desk) requests() (requests []cloudRequest) {
	must(d.t, json.Unmarshal(d.cloud.Request(http.MethodGet, "/control/requests", nil), &requests))
	return requests
}

// approve allows the next card, as the person does in the window, and returns its text.
func (d *desk) approve() string {
	d.t.Helper()
	return d.answer(gate.Allow, func() {})
}

func (d *desk) answer(choice gate.Choice, first func()) string {
	d.t.Helper()
	person := d.Person()
	var pending struct{ Cards []gate.Card }
	harness.Eventually(d.t, "a card appears", func() bool {
		pending = harness.Do[struct{ Cards []gate.Card }](d.t, person, "approvals_list", nil)
		return len(pending.Cards) == 1
	})
	first()
	harness.Do[any](d.t, person, "approvals_answer", gate.Answer{ID: pending.Cards[0].ID, Choice: choice})
	return pending.Cards[0].Text()
}
