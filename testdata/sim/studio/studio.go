// Package studio is a Roblox Studio process: it attaches to the broker, answers tool calls and has a control port.
package studio

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"studiosim/engine"
	"studiosim/luau"
	"studiosim/options"
	"studiosim/switches"
)

// Run is the `studio` command.
func Run(args []string) error {
	var l launch
	flags := l.Flags("studio")
	flags.Int64Var(&l.place.placeID, "place-id", 0, "the place's id")
	flags.Int64Var(&l.place.universeID, "universe-id", 0, "the id of its universe")
	flags.StringVar(&l.place.name, "name", "", "the place's title")
	flags.StringVar(&l.place.file, "file", "", "the path of a local place, which is not read")
	flags.BoolVar(&l.place.closed, "no-place", false, "show the start page, with no place open")
	flags.StringVar(&l.Game, "game", "", `"demo" for a small game instead of an empty place`)
	flags.StringVar(&l.Load, "load", "", "a folder of Luau files to put into ReplicatedStorage")
	if err := options.Parse(flags, args); err != nil {
		return err
	}
	return l.serve()
}

// launch is what a Studio was started with.
type launch struct {
	options.Options
	place place
	// testSide is "Server" or "Client" when the process is a window of a multi-client playtest.
	testSide string
	// installDir is set under Roblox's names, where nobody may be reading stdout.
	installDir string
}

type studio struct {
	brokerAddress string
	switches      *switches.Set
	engine        *engine.Engine
	log           *logFile
	stats         stats
	faults        faults

	mu sync.Mutex
	// windows starts with the main window.
	windows []*window
	// lastCall is closed when the latest call has been answered.
	lastCall chan struct{}
}

func (l launch) serve() error {
	address, set, err := l.Resolve()
	if err != nil {
		return err
	}
	s := &studio{brokerAddress: address, switches: set, log: openLog(l.installDir != "" || set.Is("auth", "401"))}
	s.engine, err = engine.New(set, map[string]luau.HostFunc{"modeChanged": s.modeChanged, "readFile": readFile})
	if err != nil {
		return err
	}
	main := s.addWindow(l.testSide)
	if err := main.open(l.place, l.Game, l.Load); err != nil {
		return err
	}
	control, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if set.Is("sigterm", "ignore") {
		signal.Ignore(syscall.SIGTERM)
	}
	showWindow(main.title)
	main.attach()
	if err := l.announce(main.describe().ID, control.Addr()); err != nil {
		return err
	}
	return http.Serve(control, s.controlHandler())
}

func (l launch) announce(studioID string, control net.Addr) error {
	line, err := json.Marshal(map[string]any{"studioId": studioID, "control": "http://" + control.String(), "pid": os.Getpid()})
	if err != nil {
		return err
	}
	line = append(line, '\n')
	if l.installDir != "" {
		// Renaming keeps a reader from seeing half a line.
		draft := filepath.Join(l.installDir, fmt.Sprintf(".ready-%d", os.Getpid()))
		if err := os.WriteFile(draft, line, 0o644); err != nil {
			return err
		}
		if err := os.Rename(draft, filepath.Join(l.installDir, fmt.Sprintf("studiosim-%d.json", os.Getpid()))); err != nil {
			return err
		}
		signal.Ignore(syscall.SIGPIPE)
	}
	_, _ = os.Stdout.Write(line)
	return nil
}

func (s *studio) mainWindow() *window { return s.allWindows()[0] }

func (s *studio) allWindows() []*window {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.windows
}

// modeChanged is how the engine says that the main window's mode is now "Edit" or "Play".
func (s *studio) modeChanged(args []string) ([]string, error) {
	main := s.mainWindow()
	main.update(func() { main.mode = args[0] })
	return nil, nil
}

func readFile(args []string) ([]string, error) {
	data, err := os.ReadFile(args[0])
	return []string{string(data)}, err
}
