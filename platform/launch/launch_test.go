package launch

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// The test program doubles as the programs that it starts. These variables tell it which to be.
const (
	reportVariable = "STUDIO_SIDECAR_TEST_REPORT_TO"
	relayVariable  = "STUDIO_SIDECAR_TEST_RELAY"
)

// report is what a started program found out about itself.
type report struct {
	PID        int
	Args       []string
	Env        []string
	Unfocused  bool
	OwnSession bool
}

func TestMain(m *testing.M) {
	switch {
	case os.Getenv(relayVariable) != "":
		relay()
	case os.Getenv(reportVariable) != "":
		reportAndEcho()
	default:
		m.Run()
	}
}

// relay stands for a program that a client started: when told to, it starts a detached one and waits to be killed.
func relay() {
	_ = os.Unsetenv(relayVariable)
	_, _ = os.Stdin.Read(make([]byte, 1))
	self, _ := os.Executable()
	if _, err := Detached(Command{Path: self}); err == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}

// reportAndEcho lives as long as its connection to the test.
func reportAndEcho() {
	conn, err := net.Dial("tcp", os.Getenv(reportVariable))
	if err != nil {
		return
	}
	found := report{PID: os.Getpid(), Args: os.Args[1:], Env: os.Environ()}
	describeStart(&found)
	_ = json.NewEncoder(conn).Encode(found)
	_, _ = io.Copy(conn, conn)
}

// started is a program that has reported to the test.
type started struct {
	report
	conn net.Conn
}

// expectProgram returns a function that waits for the next program that is started.
func expectProgram(t *testing.T) func() started {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	t.Setenv(reportVariable, listener.Addr().String())
	return func() started {
		t.Helper()
		deadline := time.Now().Add(time.Minute)
		_ = listener.SetDeadline(deadline)
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetDeadline(deadline)
		program := started{conn: conn}
		if err := json.NewDecoder(conn).Decode(&program.report); err != nil {
			t.Fatal(err)
		}
		return program
	}
}

func (s started) answers() bool {
	if _, err := s.conn.Write([]byte("?")); err != nil {
		return false
	}
	var echo [1]byte
	for echo[0] != '?' {
		if _, err := s.conn.Read(echo[:]); err != nil {
			return false
		}
	}
	return true
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestArgumentsArriveIntact(t *testing.T) {
	args := []string{"", `C:\Users\Zoë Ng\My "Game"\`, `{"task":"EditPlace"}`, `a\\"b`, "%PATH% & $HOME | ^", "場所.rbxl"}
	pieces := []string{`"`, `\`, " ", "\t", "'", "%", "&", "é", "🎮", "x"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var arg strings.Builder
		for range random.IntN(8) {
			arg.WriteString(pieces[random.IntN(len(pieces))])
		}
		args = append(args, arg.String())
	}
	next := expectProgram(t)
	pid, err := Detached(Command{Path: self(t), Args: args})
	if err != nil {
		t.Fatal(err)
	}
	if got := next(); got.PID != pid || !slices.Equal(got.Args, args) {
		t.Errorf("started pid %d with %q, but pid %d got %q", pid, args, got.PID, got.Args)
	}
}

func TestADetachedProgramGetsNoClientSecrets(t *testing.T) {
	t.Setenv("ROBLOX_API_KEY", "hush")
	t.Setenv("GITHUB_TOKEN", "hush")
	t.Setenv("LC_PAPER", "kept")
	next := expectProgram(t)
	if _, err := Detached(Command{Path: self(t)}); err != nil {
		t.Fatal(err)
	}
	env := next().Env
	if strings.Contains(strings.Join(env, "\n"), "hush") || !slices.Contains(env, "LC_PAPER=kept") {
		t.Errorf("environment: %q", env)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	if _, err := Detached(Command{Path: "./no such program"}); err == nil || !strings.Contains(err.Error(), "no such program") {
		t.Errorf("got %v", err)
	}
}

func TestLoginEnvIgnoresCase(t *testing.T) {
	login := []string{"Path=a", "SystemRoot=b", "ProgramFiles(x86)=c", "https_proxy=d", "XDG_RUNTIME_DIR=e", "STUDIO_SIDECAR_HOME=f"}
	client := []string{"roblox_api_key=g", "CLAUDE_PROJECT_DIR=h", "PATHOLOGY=i", "=C:=j"}
	if got := LoginEnv(slices.Concat(client, login)); !slices.Equal(got, login) {
		t.Errorf("kept %q", got)
	}
}

func TestAppBundlesOpenInTheBackground(t *testing.T) {
	const studio = "/Applications/RobloxStudio.app"
	const nested = "/Applications/A B.app/Contents/Library/Hub.app"
	for _, test := range []struct {
		command Command
		want    []string
	}{
		{Command{Path: studio + "/Contents/MacOS/RobloxStudio", Args: []string{"--task", "a b"}}, []string{"-n", "-g", "-a", studio, "--args", "--task", "a b"}},
		{Command{Path: studio + "/", Foreground: true}, []string{"-n", "-a", studio, "--args"}},
		{Command{Path: nested + "/Contents/MacOS/hub"}, []string{"-n", "-g", "-a", nested, "--args"}},
		{Command{Path: "/usr/local/bin/studio-sidecar"}, nil},
	} {
		if got, _ := bundleArgs(test.command); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.command.Path, got, test.want)
		}
	}
}
