package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
)

// program is the T of code that is not a test.
type program struct {
	ctx      context.Context
	cleanups []func()
	failures []error
}

// Program runs work as a test would be run: Fatalf ends it, and every cleanup runs, last first.
func Program(ctx context.Context, work func(T)) error {
	ctx, cancel := context.WithCancel(ctx)
	p := &program{ctx: ctx}
	p.await(func() { work(p) })
	cancel()
	for len(p.cleanups) > 0 {
		last := p.cleanups[len(p.cleanups)-1]
		p.cleanups = p.cleanups[:len(p.cleanups)-1]
		p.await(last)
	}
	return errors.Join(p.failures...)
}

// await gives work a goroutine of its own, for Fatalf to end. A panic must not skip the cleanups either.
func (p *program) await(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				p.failures = append(p.failures, fmt.Errorf("panic: %v", cause))
			}
		}()
		work()
	}()
	<-done
}

func (p *program) Helper() {}

func (p *program) Fatalf(format string, args ...any) {
	p.failures = append(p.failures, fmt.Errorf(format, args...))
	runtime.Goexit()
}

func (p *program) Logf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func (p *program) Cleanup(cleanup func()) { p.cleanups = append(p.cleanups, cleanup) }

func (p *program) Context() context.Context { return p.ctx }

func (p *program) TempDir() string {
	dir, err := os.MkdirTemp("", "studio-sidecar-")
	Check(p, err)
	p.Cleanup(func() { Check(p, os.RemoveAll(dir)) })
	return dir
}

// Check requires that err is nil.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
