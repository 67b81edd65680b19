package studio

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"studiosim/tools"
	"studiosim/wire"
)

// receive starts a call. Under serial calls it first waits for the one before, even while that one yields.
func (w *window) receive(conn *wire.Conn, call wire.Message) {
	s := w.studio
	received := time.Now()
	s.stats.received(call)
	fault := s.faults.next(call.Tool)
	done := make(chan struct{})
	s.mu.Lock()
	previous := s.lastCall
	s.lastCall = done
	s.mu.Unlock()

	go func() {
		defer close(done)
		if fault == "detach" {
			w.detach()
			return
		}
		if previous != nil && s.switches.Is("calls", "serial") {
			<-previous
		}
		result, answered := w.runWithTimeout(call)
		switch {
		case fault == "exit-mid-call":
			os.Exit(1)
		case fault == "detach-mid-call":
			w.detach()
			return
		case fault == "drop-reply" || !answered:
			// The caller hears nothing until the time is up, but later calls go on.
			time.AfterFunc(s.switches.Duration("call-timeout")-time.Since(received), func() {
				reply(conn, call, wire.Failure("Request timeout"))
			})
			return
		case fault == "garble-reply":
			result = damage(result, garble)
		case fault == "corrupt-reply":
			result = damage(result, corrupt)
		}
		s.stats.answered(result, time.Since(received))
		reply(conn, call, result)
	}()
}

func reply(conn *wire.Conn, call wire.Message, result wire.Result) {
	conn.Send(wire.Message{Kind: wire.Reply, Stub: call.Stub, ID: call.ID, Result: &result})
}

// runWithTimeout reports false if the call gives no reply in time. Whatever it started goes on.
func (w *window) runWithTimeout(call wire.Message) (wire.Result, bool) {
	s := w.studio
	finished := make(chan *wire.Result, 1)
	go func() {
		s.faults.waitUntilThawed()
		latency := s.switches.Duration("latency")
		if call.Tool != "execute_luau" {
			latency /= 2
		}
		time.Sleep(latency)
		finished <- w.run(call)
	}()
	select {
	case result := <-finished:
		if result != nil {
			return *result, true
		}
	case <-time.After(s.switches.Duration("call-timeout")):
	}
	return wire.Result{}, false
}

// run returns nil when the tool never replies.
func (w *window) run(call wire.Message) *wire.Result {
	set := w.studio.switches
	arguments, err := w.checkArguments(call)
	if err != nil {
		return new(wire.Failure("Invalid call: " + err.Error()))
	}
	if call.Tool == "execute_luau" {
		return w.executeLuau(arguments["datamodel_type"].(string), arguments["code"].(string))
	}
	encoded, _ := json.Marshal(arguments)
	outcome := <-w.studio.engine.Start("tool", w.key, call.Tool, string(encoded))
	switch {
	case outcome.Status != "ok":
		return new(wire.Failure(outcome.Text))
	case call.Tool == "start_stop_play" && set.Is("play-control", "reply-lost"):
		return nil
	case call.Tool == "screen_capture" && set.Is("capture", "hang"):
		return nil
	case call.Tool == "screen_capture":
		return new(screenshot(outcome.Text))
	}
	return new(wire.Text(outcome.Text))
}

func (w *window) checkArguments(call wire.Message) (map[string]any, error) {
	set := w.studio.switches
	if limit := set.Number("request-limit"); limit > 0 && len(call.Arguments) > limit {
		return nil, fmt.Errorf("the request is too large (%d bytes)", len(call.Arguments))
	}
	known := tools.InStudio(set.Get("tool-set"))
	index := slices.IndexFunc(known, func(tool tools.Tool) bool { return tool.Name == call.Tool })
	if index < 0 {
		return nil, fmt.Errorf("unknown tool %s", call.Tool)
	}
	arguments := map[string]any{}
	if len(call.Arguments) > 0 && string(call.Arguments) != "null" {
		if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
			return nil, err
		}
	}
	return arguments, known[index].InputSchema.Check("arguments", arguments)
}
