// Package stub is StudioMCP: an MCP server on stdio, of which the first to start is also the broker.
package stub

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"studiosim/options"
	"studiosim/switches"
	"studiosim/wire"
)

// Run is the `mcp` command.
func Run(args []string) error {
	var o options.Options
	if err := options.Parse(o.Flags("mcp"), args); err != nil {
		return err
	}
	return Serve(o)
}

type stub struct {
	switches    *switches.Set
	uplink      *uplink
	initialized atomic.Bool
	// active is the Studio chosen by set_active_studio.
	active string
	stdout sync.Mutex
}

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		ProtocolVersion string
		Name            string
		Arguments       json.RawMessage
	}
}

type object = map[string]any

// Serve runs a stub until its stdin closes.
func Serve(o options.Options) error {
	address, set, err := o.Resolve()
	if err != nil {
		return err
	}
	s := &stub{switches: set}
	s.uplink = &uplink{
		address: address, switches: set, onToolsChanged: s.announceTools,
		warm: make(chan struct{}), waiting: map[int]chan *wire.Result{},
	}
	go s.uplink.run()
	go s.uplink.warmUp()

	stdin := bufio.NewReader(os.Stdin)
	for {
		line, err := stdin.ReadBytes('\n')
		if err != nil {
			time.Sleep(set.Duration("exit-delay"))
			return nil
		}
		if err := s.handle(line); err != nil {
			return err
		}
	}
}

func (s *stub) handle(line []byte) error {
	var r request
	if err := json.Unmarshal(line, &r); err != nil {
		s.fail(nil, -32700, "Parse error")
		return nil
	}
	if r.ID == nil || r.Method == "" {
		return nil
	}
	s.log(r.Method)
	switch {
	case r.Method == "initialize":
		s.initialize(r)
	case !s.initialized.Load() && s.switches.Is("early-request", "exit"):
		return fmt.Errorf("expect initialized request, but received: %s", line)
	case !s.initialized.Load():
		s.fail(r.ID, -32600, "expect initialized request")
	case r.Method == "ping":
		s.answer(r.ID, object{})
	case r.Method == "tools/list":
		go func() { s.answer(r.ID, object{"tools": s.listTools()}) }()
	case r.Method == "tools/call":
		s.callTool(r)
	default:
		s.fail(r.ID, -32601, "Method not found")
	}
	return nil
}

func (s *stub) initialize(r request) {
	version := "2025-06-18"
	if slices.Contains([]string{"2024-11-05", "2025-03-26"}, r.Params.ProtocolVersion) {
		version = r.Params.ProtocolVersion
	}
	s.answer(r.ID, object{
		"protocolVersion": version,
		"capabilities":    object{"tools": object{"listChanged": true}},
		"serverInfo":      object{"name": "RobloxStudio", "version": "1.0.0"},
		"instructions":    "Studio MCP Proxy - bridges MCP clients with Roblox Studio",
	})
	s.initialized.Store(true)
}

func (s *stub) log(method string) {
	line := "INFO received " + method + "\n"
	if s.switches.Is("stderr", "flood") {
		const moreThanAPipeHolds = 80_000
		line = strings.Repeat(line, moreThanAPipeHolds/len(line))
	}
	fmt.Fprint(os.Stderr, line)
}

func (s *stub) announceTools() {
	if s.initialized.Load() {
		s.write(object{"method": "notifications/tools/list_changed"})
	}
}

func (s *stub) answer(id json.RawMessage, result any) { s.write(object{"id": id, "result": result}) }

func (s *stub) fail(id json.RawMessage, code int, message string) {
	s.write(object{"id": id, "error": object{"code": code, "message": message}})
}

func (s *stub) write(message object) {
	message["jsonrpc"] = "2.0"
	s.stdout.Lock()
	defer s.stdout.Unlock()
	if s.switches.Is("stdout", "stray") {
		fmt.Print("0024:fixme:ntdll:NtQuerySystemInformation info_class SYSTEM_PERFORMANCE_INFORMATION\r\n\n{not json\n")
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message)
}
