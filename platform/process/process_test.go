package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	gopsnet "github.com/shirou/gopsutil/v4/net"
)

// roleVariable makes the test program act as one of the programs that the tests look at.
const roleVariable = "STUDIO_SIDECAR_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "idle":
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "parent":
		self, _ := os.Executable()
		child := exec.Command(self)
		child.Env = append(os.Environ(), roleVariable+"=watcher")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "watcher":
		died := WatchParent(context.Background())
		fmt.Println("ready")
		select {
		case <-died:
			fmt.Println("orphaned")
		case <-time.After(time.Minute):
			fmt.Println("never told")
		}
	default:
		m.Run()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start runs the program in a role and waits until it is ready.
func start(t *testing.T, program, role string, args ...string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	must(cmd.StdinPipe())
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	if !lines.Scan() {
		t.Fatal("the program never became ready")
	}
	return cmd, lines
}

func TestListDescribesAProcessWithALongName(t *testing.T) {
	name := fmt.Sprintf("A long näme %d Beta.exe", os.Getpid())
	program := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(program, must(os.ReadFile(must(os.Executable()))), 0o700); err != nil {
		t.Fatal(err)
	}
	args := []string{"--localPlaceFile", `C:\My "Places"\場所.rbxl`}
	cmd, _ := start(t, program, "idle", args...)

	found := must(List(t.Context(), func(other string) bool { return other == name }))
	if len(found) != 1 {
		t.Fatalf("found %+v", found)
	}
	got := found[0]
	if got.PID != cmd.Process.Pid || got.ParentPID != os.Getpid() || !slices.Equal(got.Args[1:], args) || got.Memory == 0 {
		t.Errorf("got %+v", got)
	}
	if !os.SameFile(must(os.Stat(got.Path)), must(os.Stat(program))) {
		t.Errorf("the path is %s", got.Path)
	}
	if ourselves, _ := Find(t.Context(), os.Getpid()); got.StartedAt.Before(ourselves.StartedAt) || got.StartedAt.IsZero() {
		t.Errorf("it started at %v, and its parent at %v", got.StartedAt, ourselves.StartedAt)
	}
}

func TestAListerStopsAskingAboutWhatItPassedOver(t *testing.T) {
	var lister Lister
	ourselves, _ := Find(t.Context(), os.Getpid())
	for range 2 {
		must(lister.List(t.Context(), func(string) bool { return false }))
	}
	cmd, _ := start(t, must(os.Executable()), "idle")
	found := must(lister.List(t.Context(), func(name string) bool { return name == ourselves.Name }))
	hasPID := func(pid int) bool { return slices.ContainsFunc(found, func(p Info) bool { return p.PID == pid }) }
	if !hasPID(cmd.Process.Pid) || hasPID(os.Getpid()) {
		t.Errorf("found %+v", found)
	}
}

func TestEndSparesALaterProcessWithTheSamePid(t *testing.T) {
	cmd, _ := start(t, must(os.Executable()), "idle")
	child, _ := Find(t.Context(), cmd.Process.Pid)
	earlier := child
	earlier.StartedAt = child.StartedAt.Add(-time.Second)
	if err := End(t.Context(), earlier); !errors.Is(err, ErrGone) || !Running(t.Context(), child) {
		t.Fatalf("ending an earlier process gave %v", err)
	}
	if err := End(t.Context(), child); err != nil {
		t.Fatal(err)
	}
	if info, found := Find(t.Context(), child.PID); found {
		t.Errorf("a dead process that its parent has not collected is listed: %+v", info)
	}
}

func TestWatchParentNoticesItsDeath(t *testing.T) {
	parent, lines := start(t, must(os.Executable()), "parent")
	_ = parent.Process.Kill()
	if !lines.Scan() || lines.Text() != "orphaned" {
		t.Errorf("the child said %q", lines.Text())
	}
}

func TestUsersOfPortNamesBothEnds(t *testing.T) {
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()
	port := must(net.ResolveTCPAddr("tcp", listener.Addr().String())).Port
	conn := must(net.Dial("tcp", listener.Addr().String()))
	defer conn.Close()

	users := must(UsersOfPort(t.Context(), port))
	if !users.Listening {
		t.Fatalf("got %+v", users)
	}
	if len(users.Listeners) == 0 && runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" {
		t.Skip("Wine 8 does not say who owns a connection")
	}
	if us := []int{os.Getpid()}; !slices.Equal(users.Listeners, us) || !slices.Equal(users.Callers, us) {
		t.Errorf("got %+v", users)
	}
}

func TestOnlyLoopbackUseOfThePortCounts(t *testing.T) {
	row := func(pid int32, status, local, remote string) gopsnet.ConnectionStat {
		address := func(text string) (a gopsnet.Addr) {
			_, _ = fmt.Sscan(strings.Replace(text, ":", " ", 1), &a.IP, &a.Port)
			return a
		}
		return gopsnet.ConnectionStat{Pid: pid, Status: status, Laddr: address(local), Raddr: address(remote)}
	}
	users := usersAmong([]gopsnet.ConnectionStat{
		row(1, "LISTEN", "*:13469", ""), // as lsof spells it on macOS
		row(2, "LISTEN", "192.0.2.1:13469", ""),
		row(3, "ESTABLISHED", "127.0.0.1:50000", "127.0.0.1:13469"),
		row(1, "ESTABLISHED", "127.0.0.1:13469", "127.0.0.1:50000"),
		row(4, "ESTABLISHED", "192.0.2.1:50001", "192.0.2.2:13469"),
		row(5, "CLOSE_WAIT", "127.0.0.1:50002", "127.0.0.1:13469"),
		row(0, "ESTABLISHED", "127.0.0.1:50003", "127.0.0.1:13469"),
	}, 13469)
	if !slices.Equal(users.Listeners, []int{1}) || !slices.Equal(users.Callers, []int{3}) {
		t.Errorf("got %+v", users)
	}
}
