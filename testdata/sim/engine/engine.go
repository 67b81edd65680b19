// Package engine is the inside of Studio: DataModels, the task scheduler and the built-in tools, written in Luau.
package engine

import (
	"embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"studiosim/luau"
	"studiosim/npmdata"
	"studiosim/switches"
)

//go:embed luau
var sources embed.FS

// Outcome is how a request ended.
type Outcome struct {
	// Status is "ok", "error", or for execute_luau "unparsable" or "thrown".
	Status string
	Text   string
}

// Engine owns Studio's main thread: Luau runs on it until it yields, and nothing else happens meanwhile.
type Engine struct {
	// Mutations counts the changes that agents made to a DataModel.
	Mutations atomic.Int64
	// LongestFreeze is the longest that an agent's Luau has run without yielding, in microseconds.
	LongestFreeze atomic.Int64

	mainThread sync.Mutex
	vm         *luau.VM
	alarm      *time.Timer
	lastID     int
	waiting    map[string]chan Outcome
	finished   []func()
}

// New starts an engine with no place open. Its Luau can also call the given host functions.
func New(set *switches.Set, extra map[string]luau.HostFunc) (*Engine, error) {
	wasm, err := npmdata.Wasm()
	if err != nil {
		return nil, err
	}
	api, err := npmdata.API()
	if err != nil {
		return nil, err
	}
	e := &Engine{waiting: map[string]chan Outcome{}}
	host := encodingFunctions()
	maps.Copy(host, extra)
	host["source"] = readSource
	host["finish"] = e.finish
	host["switch"] = func(args []string) ([]string, error) { return []string{set.Get(args[0])}, nil }
	host["seconds"] = func(args []string) ([]string, error) {
		return []string{fmt.Sprint(set.Duration(args[0]).Seconds())}, nil
	}
	host["unixMillis"] = func([]string) ([]string, error) { return []string{fmt.Sprint(time.Now().UnixMilli())}, nil }
	host["randomSeed"] = func([]string) ([]string, error) { return []string{fmt.Sprint(rand.Int32())}, nil }
	host["api"] = func(args []string) ([]string, error) {
		if description, found := api[args[0]]; found {
			return []string{description}, nil
		}
		return nil, nil
	}
	e.vm, err = luau.New(wasm, host)
	e.alarm = time.AfterFunc(time.Hour, func() { e.run("step") })
	return e, err
}

func readSource(args []string) ([]string, error) {
	source, err := sources.ReadFile("luau/" + args[0] + ".luau")
	return []string{string(source)}, err
}

// Start runs a request of requests.luau until it first yields. The channel gives its outcome.
func (e *Engine) Start(request string, args ...string) <-chan Outcome {
	outcome := make(chan Outcome, 1)
	e.mainThread.Lock()
	e.lastID++
	id := strconv.Itoa(e.lastID)
	e.waiting[id] = outcome
	e.mainThread.Unlock()
	e.run("start", append([]string{id, request}, args...)...)
	return outcome
}

// Do runs a request to its end.
func (e *Engine) Do(request string, args ...string) (string, error) {
	outcome := <-e.Start(request, args...)
	if outcome.Status != "ok" {
		return "", fmt.Errorf("%s", outcome.Text)
	}
	return outcome.Text, nil
}

// finish takes a request's id, status and text. The outcome is held back until the counters include it.
func (e *Engine) finish(args []string) ([]string, error) {
	waiting := e.waiting[args[0]]
	delete(e.waiting, args[0])
	e.finished = append(e.finished, func() { waiting <- Outcome{Status: args[1], Text: args[2]} })
	return nil, nil
}

// run calls main.luau. It answers with the seconds until it next has work (or -1), the count of mutations, and
// "agent" if an agent's code ran.
func (e *Engine) run(function string, args ...string) {
	e.mainThread.Lock()
	defer e.mainThread.Unlock()
	started := time.Now()
	results, err := e.vm.Call("main", function, args...)
	if err != nil {
		crash(err)
	}
	if results[2] == "agent" {
		e.LongestFreeze.Store(max(e.LongestFreeze.Load(), time.Since(started).Microseconds()))
	}
	if idle, _ := strconv.ParseFloat(results[0], 64); idle >= 0 {
		e.alarm.Reset(time.Duration(min(idle, 3600) * float64(time.Second)))
	}
	mutations, _ := strconv.ParseInt(results[1], 10, 64)
	e.Mutations.Store(mutations)
	for _, deliver := range e.finished {
		deliver()
	}
	e.finished = nil
}

// crash ends the process: after an error outside any Luau thread, the engine's state cannot be trusted.
func crash(err error) {
	fmt.Fprintln(os.Stderr, "studiosim: Studio crashed:", err)
	os.Exit(1)
}
