package studio

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
)

// controlHandler is a test's hand on Studio: what the person at the keyboard could do, and what could go wrong.
func (s *studio) controlHandler() http.Handler {
	routes := map[string]func(*http.Request) (string, error){
		"POST /luau":        s.runLuau,
		"GET /stats":        func(*http.Request) (string, error) { return encode(s.counts()) },
		"POST /set":         s.setSwitches,
		"POST /play":        func(*http.Request) (string, error) { return s.engine.Do("play", s.mainWindow().key) },
		"POST /stop":        func(*http.Request) (string, error) { return s.engine.Do("stop", s.mainWindow().key) },
		"POST /open":        s.openPlace,
		"POST /close":       func(*http.Request) (string, error) { return "", s.mainWindow().open(place{closed: true}, "", "") },
		"POST /fault":       s.injectFault,
		"POST /test-window": s.addTestWindow,
	}
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, err := route(r)
			s.mainWindow().flush()
			w.Header().Set("Content-Type", "text/plain")
			if err != nil {
				w.WriteHeader(http.StatusInternalServerError)
				body = err.Error()
			}
			_, _ = io.WriteString(w, body)
		})
	}
	// The port runs any code, so web pages are kept out.
	return http.NewCrossOriginProtection().Handler(mux)
}

func encode(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

func (s *studio) runLuau(r *http.Request) (string, error) {
	code, err := io.ReadAll(r.Body)
	if err != nil {
		return "", err
	}
	return s.engine.Do("control", s.mainWindow().key, cmp.Or(r.URL.Query().Get("dm"), "Edit"), string(code))
}

func (s *studio) setSwitches(r *http.Request) (string, error) {
	for name, values := range r.URL.Query() {
		if err := s.switches.Change(name, values[0]); err != nil {
			return "", err
		}
	}
	for _, w := range s.allWindows() {
		if s.switches.Is("mcp-setting", "off") || s.switches.Is("auth", "401") {
			w.detach()
		}
		w.refresh()
	}
	return "", nil
}

func (s *studio) openPlace(r *http.Request) (string, error) {
	query := r.URL.Query()
	placeID, placeErr := strconv.ParseInt(cmp.Or(query.Get("placeId"), "0"), 10, 64)
	universeID, universeErr := strconv.ParseInt(cmp.Or(query.Get("universeId"), "0"), 10, 64)
	if err := errors.Join(placeErr, universeErr); err != nil {
		return "", err
	}
	main := s.mainWindow()
	p := place{placeID: placeID, universeID: universeID, name: query.Get("name"), file: query.Get("file")}
	if err := main.open(p, query.Get("game"), ""); err != nil {
		return "", err
	}
	return encode(map[string]string{"studioId": main.describe().ID})
}

func (s *studio) addTestWindow(r *http.Request) (string, error) {
	side := cmp.Or(r.URL.Query().Get("dm"), "Server")
	main := s.mainWindow()
	w := s.addWindow(side)
	if _, err := s.engine.Do("makeTestWindow", main.key, w.key, side); err != nil {
		return "", err
	}
	main.mu.Lock()
	p := main.place
	main.mu.Unlock()
	w.update(func() { w.place = p })
	w.attach()
	return encode(map[string]string{"studioId": w.describe().ID})
}

func (s *studio) injectFault(r *http.Request) (string, error) {
	query := r.URL.Query()
	skip, err := strconv.Atoi(cmp.Or(query.Get("skip"), "0"))
	if err != nil {
		return "", err
	}
	switch kind := query.Get("kind"); {
	case kind == "thaw":
		s.faults.thaw()
	case kind == "freeze" && !query.Has("skip"):
		s.faults.freeze()
	case kind == "detach" && !query.Has("skip"):
		s.mainWindow().detach()
	case slices.Contains([]string{"drop-reply", "garble-reply", "corrupt-reply", "exit-mid-call", "detach-mid-call", "freeze", "detach"}, kind):
		s.faults.arm(armedFault{kind: kind, tool: cmp.Or(query.Get("tool"), "execute_luau"), skip: skip})
	default:
		return "", fmt.Errorf("there is no fault %q", kind)
	}
	return "", nil
}
