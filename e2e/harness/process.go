package harness

import (
	"bytes"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Process is a program that runs until it is killed or the test ends.
type Process struct {
	Command        *exec.Cmd
	Stdout, Stderr Output
	Exited         chan struct{}
}

// Output collects what a program writes, and can be read while it runs.
type Output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Command prepares a program to run in the world's home with its environment.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.Home, w.Env
	// Children of the program may keep its pipes open.
	command.WaitDelay = time.Second
	return command
}

// Start runs a command in the background.
func (w *World) Start(command *exec.Cmd) *Process {
	w.T.Helper()
	p := &Process{Command: command, Exited: make(chan struct{})}
	command.Stdout, command.Stderr = &p.Stdout, &p.Stderr
	if err := command.Start(); err != nil {
		w.T.Fatalf("starting %s: %v", command.Path, err)
	}
	go func() {
		defer close(p.Exited)
		_ = command.Wait()
	}()
	w.T.Cleanup(func() {
		p.Kill()
		w.failOnCrash(p.Stderr.String())
	})
	return p
}

func (w *World) failOnCrash(stderr string) {
	w.T.Helper()
	if strings.Contains(stderr, "WARNING: DATA RACE") || strings.Contains(stderr, "goroutine ") {
		w.T.Fatalf("a program crashed or raced:\n%s", stderr)
	}
}

// Kill ends the process at once and waits for it.
func (p *Process) Kill() {
	_ = p.Command.Process.Kill()
	<-p.Exited
}

// Running reports whether the process has not ended.
func (p *Process) Running() bool {
	select {
	case <-p.Exited:
		return false
	default:
		return true
	}
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command to its end.
func (w *World) Run(command *exec.Cmd) Result {
	w.T.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	Check(w.T, command.Start())
	// A command that waits for an approval would otherwise hold up every test in the package.
	deadline := time.AfterFunc(2*Patience, func() { _ = command.Process.Kill() })
	err := command.Wait()
	if !deadline.Stop() {
		w.T.Fatalf("%q never ended:\n%s%s", command.Args, stdout.String(), stderr.String())
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		w.T.Fatalf("running %s: %v", command.Path, err)
	}
	w.failOnCrash(stderr.String())
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
