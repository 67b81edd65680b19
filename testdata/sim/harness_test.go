package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const patience = 60 * time.Second

type object = map[string]any

// TestMain lets the test binary stand in for studiosim, so that tests drive real processes without a build.
func TestMain(m *testing.M) {
	if os.Getenv("STUDIOSIM_TEST_CHILD") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "STUDIOSIM_TEST_CHILD=1", "HOME="+t.TempDir(), "LOCALAPPDATA=")
	t.Cleanup(func() { kill(cmd) })
	return cmd
}

func kill(cmd *exec.Cmd) {
	if cmd.Process != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// expect compares text with want, or if want starts with "…", looks for the rest of it.
func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if fragment, loose := strings.CutPrefix(want, "…"); got != want && (!loose || !strings.Contains(got, fragment)) {
		t.Errorf("%.200s\n got: %.400q\nwant: %.400q", what, got, want)
	}
}

type testStudio struct {
	t        *testing.T
	StudioID string
	Control  string
	PID      int
}

func startStudio(t *testing.T, port string, args ...string) *testStudio {
	t.Helper()
	args = append([]string{"studio", "--port", port, "--preset", "kindest", "--place-id", "11", "--universe-id", "22"}, args...)
	return awaitStudio(t, command(t, os.Args[0], args...))
}

func awaitStudio(t *testing.T, cmd *exec.Cmd) *testStudio {
	t.Helper()
	cmd.Stderr = os.Stderr
	stdout := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	studio := &testStudio{t: t}
	check(t, json.NewDecoder(stdout).Decode(studio))
	return studio
}

// request returns the control port's answer, with "error: " before a failure.
func (s *testStudio) request(method, path, body string) string {
	response, err := http.DefaultClient.Do(must(http.NewRequest(method, s.Control+path, strings.NewReader(body))))
	check(s.t, err)
	defer func() { _ = response.Body.Close() }()
	text := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != http.StatusOK {
		return "error: " + text
	}
	return text
}

func (s *testStudio) post(path string) string {
	s.t.Helper()
	text := s.request("POST", path, "")
	if strings.HasPrefix(text, "error: ") {
		s.t.Fatal(path, text)
	}
	return text
}

func (s *testStudio) luau(code string) string { return s.request("POST", "/luau", code) }

func (s *testStudio) stat(name string) int {
	var stats object
	check(s.t, json.Unmarshal([]byte(s.request("GET", "/stats", "")), &stats))
	return int(stats[name].(float64))
}

type response struct {
	ID     int
	Method string
	Error  *struct {
		Code    int
		Message string
	}
	Result struct {
		Tools   []struct{ Name string }
		IsError bool
		Content []struct {
			Text, MimeType string
			Data           []byte
		}
	}
}

// text gives a reply with "error: " before a failed result, and "rpc CODE: " before a JSON-RPC error.
func (r response) text() string {
	switch {
	case r.Error != nil:
		return fmt.Sprintf("rpc %d: %s", r.Error.Code, r.Error.Message)
	case r.Result.IsError:
		return "error: " + r.Result.Content[0].Text
	}
	return r.Result.Content[0].Text
}

type testStub struct {
	t     *testing.T
	cmd   *exec.Cmd
	stdin io.WriteCloser

	mu                        sync.Mutex
	replies                   []chan response
	strayLines, notifications int
}

func startStub(t *testing.T, port string, args ...string) *testStub {
	t.Helper()
	return connect(t, command(t, os.Args[0], append([]string{"mcp", "--port", port, "--preset", "kindest"}, args...)...))
}

func connect(t *testing.T, cmd *exec.Cmd) *testStub {
	t.Helper()
	s := &testStub{t: t, cmd: cmd, stdin: must(cmd.StdinPipe())}
	stdout := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	go s.read(bufio.NewReader(stdout))
	s.await(s.send("initialize", object{"protocolVersion": "2025-06-18"}))
	return s
}

func (s *testStub) read(stdout *bufio.Reader) {
	for {
		line, err := stdout.ReadBytes('\n')
		if err != nil {
			return
		}
		var r response
		s.mu.Lock()
		switch {
		case json.Unmarshal(line, &r) != nil:
			s.strayLines++
		case r.Method != "":
			s.notifications++
		default:
			s.replies[r.ID] <- r
		}
		s.mu.Unlock()
	}
}

func (s *testStub) counts() (strayLines, notifications int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.strayLines, s.notifications
}

func (s *testStub) send(method string, params object) chan response {
	reply := make(chan response, 1)
	s.mu.Lock()
	id := len(s.replies)
	s.replies = append(s.replies, reply)
	s.mu.Unlock()
	check(s.t, json.NewEncoder(s.stdin).Encode(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
	return reply
}

func (s *testStub) await(reply chan response) response {
	s.t.Helper()
	select {
	case r := <-reply:
		return r
	case <-time.After(patience):
		s.t.Fatal("the stub did not answer")
		return response{}
	}
}

func (s *testStub) begin(tool string, arguments object) chan response {
	return s.send("tools/call", object{"name": tool, "arguments": arguments})
}

func (s *testStub) call(tool string, arguments object) string {
	s.t.Helper()
	return s.await(s.begin(tool, arguments)).text()
}

func inEdit(code string) object { return object{"code": code, "datamodel_type": "Edit"} }

func (s *testStub) luau(code string) string {
	s.t.Helper()
	return s.call("execute_luau", inEdit(code))
}

func (s *testStub) list() string { return s.call("list_roblox_studios", nil) }

func (s *testStub) awaitListed(studio *testStudio) {
	s.t.Helper()
	eventually(s.t, "the Studio is listed", func() bool { return strings.Contains(s.list(), studio.StudioID) })
}

// expectAll runs pairs of code and the reply that it should get.
func (s *testStub) expectAll(cases ...string) {
	s.t.Helper()
	for i := 0; i < len(cases); i += 2 {
		expect(s.t, cases[i], s.luau(cases[i]), cases[i+1])
	}
}

// startPair starts a stub, and a Studio with the given flags.
func startPair(t *testing.T, studioArgs ...string) (*testStub, *testStudio) {
	t.Helper()
	port := freePort()
	stub := startStub(t, port)
	studio := startStudio(t, port, studioArgs...)
	stub.awaitListed(studio)
	return stub, studio
}
