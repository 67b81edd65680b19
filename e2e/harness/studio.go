package harness

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// Studio is a simulated Studio. Its methods are the person at its keyboard.
type Studio struct {
	*Process
	ID      string `json:"studioId"`
	Control string `json:"control"`
	t       T
}

// Stats counts what agents have sent to a Studio.
type Stats struct {
	LuauCalls, ToolCalls, Mutations        int
	RequestBytes, ReplyBytes, LargestReply int
	CallsByTool                            map[string]int
	BusyMicros, LongestFreezeMicros        int64
}

// Studio opens a place (0 for a local one, with --file) in a new simulated Studio.
func (w *World) Studio(placeID int, flags ...string) *Studio {
	w.T.Helper()
	args := append([]string{"studio"}, w.simulatorFlags...)
	if placeID != 0 {
		args = append(args, "--place-id", strconv.Itoa(placeID), "--universe-id", strconv.Itoa(placeID+1))
	}
	s := &Studio{Process: w.Start(w.Command(w.Binaries.Simulator, append(args, flags...)...)), t: w.T}
	Eventually(w.T, "Studio is ready", func() bool {
		if !s.Running() {
			w.T.Fatalf("Studio exited: %s", s.Stderr.String())
		}
		for line := range strings.Lines(s.Stdout.String()) {
			if json.Unmarshal([]byte(line), s) == nil && s.Control != "" {
				return true
			}
		}
		return false
	})
	return s
}

// Broker runs another client's StudioMCP, as most users have. With one there already, the hub's own stub
// need not wait the seconds that Studios take to find a new broker.
func (w *World) Broker() *Process {
	w.T.Helper()
	stub := w.StubCommand()
	command := w.Command(stub[0], stub[1:]...)
	if _, err := command.StdinPipe(); err != nil {
		w.T.Fatalf("%v", err)
	}
	broker := w.Start(command)
	Eventually(w.T, "the broker listens", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(w.Port))
		return err == nil && connection.Close() == nil
	})
	return broker
}

// Ready is the usual start of a test: a broker, a Studio with this place, and an agent that need not ask.
func Ready(t T, preset string, placeID int, flags ...string) (*World, *Studio, *Agent) {
	t.Helper()
	w := New(t, preset)
	w.Broker()
	studio := w.Studio(placeID, flags...)
	agent := w.Autonomous().Agent()
	agent.Await(studio)
	return w, studio, agent
}

// Await waits until Luau answers in each Studio.
func (a *Agent) Await(studios ...*Studio) {
	a.t.Helper()
	for _, studio := range studios {
		Eventually(a.t, "Studio attaches", func() bool { return !a.Call("roblox_place_guard", Args{"studioId": studio.ID}).IsError })
	}
}

// Post uses the control port, as in Post("/play") or Post("/fault?kind=drop-reply").
func (s *Studio) Post(path string) string {
	s.t.Helper()
	return s.request(http.MethodPost, path, "")
}

// Luau runs code in Edit with no limits, uncounted, and returns its first value.
func (s *Studio) Luau(code string) string {
	s.t.Helper()
	return s.request(http.MethodPost, "/luau", code)
}

// LuauIn is Luau in the Server or Client of a playtest.
func (s *Studio) LuauIn(dataModel, code string) string {
	s.t.Helper()
	return s.request(http.MethodPost, "/luau?dm="+dataModel, code)
}

// Stats returns the counts so far.
func (s *Studio) Stats() (stats Stats) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.request(http.MethodGet, "/stats", "")), &stats); err != nil {
		s.t.Fatalf("%v", err)
	}
	return stats
}

// LuauCalls returns how many Luau calls work makes.
func (s *Studio) LuauCalls(work func()) int {
	s.t.Helper()
	before := s.Stats().LuauCalls
	work()
	return s.Stats().LuauCalls - before
}

func (s *Studio) request(method, path, body string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.Control+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatalf("%v", err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatalf("Studio's control port: %v\n%s", err, s.Stderr.String())
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("Studio's control port, %s: %s %v", path, text, err)
	}
	return string(text)
}
