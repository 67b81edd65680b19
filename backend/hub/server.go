package hub

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/product"
	"studio-sidecar/backend/wire"
)

const (
	requestLimit = 128 << 20
	// tidyAfter is the quiet after which the memory of past calls goes back to the system. Go alone takes minutes.
	tidyAfter = 5 * time.Second
)

type server struct {
	product *product.Product
	address wire.Address
	quit    chan struct{}
	askQuit func()
	tidy    *time.Timer

	mu       sync.Mutex
	draining bool
	replying int
	lastUsed time.Time
}

func newServer(state *product.Product, address wire.Address) *server {
	s := &server{product: state, address: address, quit: make(chan struct{}), lastUsed: time.Now()}
	s.askQuit = sync.OnceFunc(func() { close(s.quit) })
	s.tidy = time.AfterFunc(tidyAfter, debug.FreeOSMemory)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, fromBrowser := r.Header["Origin"]
	switch {
	case fromBrowser || r.Host != s.address.Host:
		http.Error(w, "Studio Sidecar does not serve browsers.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.address.Token)) != 1:
		http.Error(w, "The token is missing or wrong.", http.StatusUnauthorized)
	case r.URL.Path == wire.RouteConnect:
		serve(w, r, s.connect)
	case r.URL.Path == wire.RouteCall:
		serve(w, r, s.call)
	case r.URL.Path == wire.RouteEvents:
		serve(w, r, s.events)
	case r.URL.Path == wire.RouteQuit:
		s.askQuit()
	default:
		http.NotFound(w, r)
	}
}

func serve[Body any](w http.ResponseWriter, r *http.Request, handle func(http.ResponseWriter, *http.Request, Body)) {
	// The server notices a departed caller only once the body has been read to its end.
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, requestLimit))
	var body Body
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	handle(w, r, body)
}

// send writes one line. A caller that has gone is noticed through the request's context.
func send(w http.ResponseWriter, value any) {
	line, _ := wire.Encode(value)
	_, _ = w.Write(append(line, '\n'))
	_ = http.NewResponseController(w).Flush()
}

func (s *server) connect(w http.ResponseWriter, r *http.Request, caller catalog.Caller) {
	s.product.Activity.Conceal(caller.Env["ROBLOX_API_KEY"])
	s.product.Connections.Join(r.Context(), caller)
	send(w, s.address.Hub)
	<-r.Context().Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastUsed = time.Now()
}

func (s *server) call(w http.ResponseWriter, r *http.Request, request wire.Request) {
	from, connected := s.product.Connections.Find(request.Connection)
	if !connected || !s.admit(request) {
		// Nothing ran, so the caller may send it to the next hub.
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	defer s.replied()
	reply := s.product.Dispatcher.Call(r.Context(), from, request, func(progress catalog.Progress) {
		send(w, wire.Line{Progress: &progress})
	})
	send(w, wire.Line{Reply: &reply})
}

func (s *server) events(w http.ResponseWriter, r *http.Request, topics []string) {
	following := s.product.Bus.Follow(r.Context(), topics...)
	_ = http.NewResponseController(w).Flush()
	for event := range following {
		send(w, event)
	}
}

func (s *server) admit(request wire.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining && request.Name != wire.WaitTool {
		return false
	}
	s.replying++
	return true
}

func (s *server) replied() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replying--
	s.tidy.Reset(tidyAfter)
}

// drain turns new calls away and waits for the running ones.
func (s *server) drain(limit time.Duration) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	s.product.Gate.Close()
	s.awaitCalls(limit)
}

func (s *server) awaitCalls(limit time.Duration) {
	for end := time.Now().Add(limit); s.hasCalls() && time.Now().Before(end); {
		time.Sleep(lockRetry)
	}
}

func (s *server) hasCalls() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.replying > 0 || s.product.Dispatcher.Busy()
}

func (s *server) idleFor() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.product.Connections.List()) > 0 || s.product.Busy() {
		s.lastUsed = time.Now()
	}
	return time.Since(s.lastUsed)
}
