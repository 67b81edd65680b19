// Package rojo stands in for rojo serve together with its Studio plugin.
package rojo

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Run takes the arguments of rojo: "serve PROJECT [--port P]". --as VERSION picks the release to answer as.
func Run(args []string) error {
	if len(args) < 2 || args[0] != "serve" {
		return errors.New("the stand-in knows only: serve PROJECT [--port P] [--as VERSION]")
	}
	flags := flag.NewFlagSet("rojo serve", flag.ContinueOnError)
	port, version := flags.Int("port", 34872, ""), flags.String("as", "7.7.0", "")
	if err := flags.Parse(args[2:]); err != nil {
		return err
	}
	s := &server{projectPath: args[1], version: *version}
	root, err := load(s.projectPath)
	if err != nil {
		return err
	}
	s.name = root.name
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(*port))
	if err != nil {
		return err
	}
	fmt.Println("Rojo server listening on", listener.Addr())
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/rojo", s.identify)
	routes.HandleFunc("POST /sim/plugin", s.connect)
	go s.watch()
	return http.Serve(listener, routes)
}

type server struct {
	projectPath, name, version string

	mu sync.Mutex
	// control is the connected Studio's control port, and sent is the program that it last ran.
	control, sent string
}

func (s *server) identify(w http.ResponseWriter, _ *http.Request) {
	texts := [][2]string{{"sessionId", "5f0c"}, {"serverVersion", s.version}, {"projectName", s.name}, {"rootInstanceId", "00a1"}}
	if s.version < "7.7" {
		answer := map[string]any{"protocolVersion": 4, "expectedPlaceIds": nil}
		for _, pair := range texts {
			answer[pair[0]] = pair[1]
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
		return
	}
	const mapOf, shortText, null, listOf = 0x80, 0xd9, 0xc0, 0x90
	text := func(value string) []byte { return append([]byte{shortText, byte(len(value))}, value...) }
	packed := []byte{mapOf + byte(len(texts)+3)}
	packed = append(append(packed, text("protocolVersion")...), 5)
	packed = append(append(packed, text("expectedPlaceIds")...), listOf+1, 101)
	packed = append(append(packed, text("gameId")...), null)
	for _, pair := range texts {
		packed = append(append(packed, text(pair[0])...), text(pair[1])...)
	}
	w.Header().Set("Content-Type", "application/msgpack")
	_, _ = w.Write(packed)
}

// connect is the person pressing Connect in the plugin, or Disconnect when no control port is given.
func (s *server) connect(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.control, s.sent = r.URL.Query().Get("control"), ""
	s.mu.Unlock()
	if err := s.sync(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (s *server) watch() {
	for range time.Tick(100 * time.Millisecond) {
		if err := s.sync(); err != nil {
			fmt.Println("[ERROR]", err)
		}
	}
}

// sync acts only when the disk has changed, so an edit made in Studio lasts until then.
func (s *server) sync() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.control == "" {
		return nil
	}
	root, err := load(s.projectPath)
	if err != nil {
		return err
	}
	program := root.program()
	if program == s.sent {
		return nil
	}
	response, err := http.Post(s.control+"/luau", "text/plain", strings.NewReader(program))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(response.Body)
		return errors.New(string(reason))
	}
	s.sent = program
	return nil
}
