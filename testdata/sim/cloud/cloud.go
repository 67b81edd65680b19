// Package cloud simulates Roblox Open Cloud's asset service and the few public look-ups beside it.
// One port stands in for every Roblox host.
package cloud

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Server is the simulated service. One lock guards all of its state.
type Server struct {
	mu         sync.Mutex
	switches   Switches
	assets     map[string]*asset
	created    []*asset
	operations map[string]*operation
	windows    map[string]*window
	faults     []*fault
	requests   []*request
	mux        *http.ServeMux
}

// Run serves until the process is ended.
func Run(args []string) error {
	switches := defaultSwitches()
	flags := flag.NewFlagSet("cloud", flag.ContinueOnError)
	port := flags.Int("port", 0, "loopback `port` to listen on; 0 picks a free one")
	switches.declare(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(*port)))
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := &http.Server{Handler: newServer(switches), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}

func newServer(switches Switches) *Server {
	s := &Server{
		switches:   switches,
		assets:     map[string]*asset{},
		operations: map[string]*operation{},
		windows:    map[string]*window{},
		mux:        http.NewServeMux(),
	}
	for pattern, endpoint := range map[string]endpoint{
		"POST /assets/v1/assets":                        {"create", writeScope, 120, s.create},
		"PATCH /assets/v1/assets/{id}":                  {"update", writeScope, 120, s.update},
		"GET /assets/v1/assets/{id}":                    {"get", readScope, 120, s.get},
		"GET /assets/v1/operations/{id}":                {"poll", readScope, 0, s.poll},
		"GET /assets/v1/assets/{id}/versions":           {"versions", readScope, 100, s.listVersions},
		"GET /assets/v1/assets/{id}/versions/{n}":       {"version", readScope, 100, s.getVersion},
		"POST /assets/v1/assets/{id}/versions:rollback": {"rollback", writeScope, 100, s.rollback},
		"POST /assets/v1/assets/{action}":               {"archive", writeScope, 100, s.archive},
		"GET /cloud/v2/users/{id}/asset-quotas":         {"quota", readScope, 60, s.quotas},
		"POST /api-keys/v1/introspect":                  {"introspect", noKey, 100, s.introspect},
		"GET /universes/v1/places/{id}/universe":        {"universe", noKey, 100, s.universe},
		"GET /v1/users/{id}":                            {"user", noKey, 100, s.user},
		"GET /v1/groups/{id}":                           {"group", noKey, 100, s.group},
		"GET /v1/users/{id}/groups/roles":               {"roles", noKey, 100, s.roles},
	} {
		s.mux.HandleFunc(pattern, s.gateway(endpoint))
	}
	s.serveReference()
	s.mux.HandleFunc("GET /control/stats", s.control(s.stats))
	s.mux.HandleFunc("GET /control/requests", s.control(s.listRequests))
	s.mux.HandleFunc("GET /control/assets/{id}/content", s.content)
	s.mux.HandleFunc("POST /control/switches", s.control(s.setSwitches))
	s.mux.HandleFunc("POST /control/faults", s.control(s.setFaults))
	s.mux.HandleFunc("POST /control/assets/{id}/reject", s.control(s.reject))
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mux.ServeHTTP(w, r)
}
