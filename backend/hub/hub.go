// Package hub is the one process that owns the state folder and serves every face.
package hub

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/product"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/version"
	"studio-sidecar/backend/wire"
	"studio-sidecar/platform/atomicfile"
)

// CodeAlreadyRunning is the problem code of a hub that found an equal or better one running.
const CodeAlreadyRunning = "already_running"

const (
	idleLimit = 10 * time.Minute
	// drainLimit is how long running calls get to finish when the hub is asked to exit.
	drainLimit   = 30 * time.Second
	cleanUpLimit = 8 * time.Second
	lockRetry    = 10 * time.Millisecond
)

// Hub is a started hub.
type Hub struct {
	dir      statedir.Dir
	lock     *flock.Flock
	listener net.Listener
	server   *server
}

// Start takes the state folder, from a lesser hub if need be. tray says that this process will show one.
func Start(ctx context.Context, dir statedir.Dir, tray bool) (_ *Hub, err error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	h := &Hub{dir: dir, lock: flock.New(dir.Path(wire.LockFile))}
	if err := h.takeLock(ctx, tray); err != nil {
		return nil, err
	}
	for _, stale := range []string{wire.AddressFile, wire.FailureFile, wire.QuitFile} {
		_ = os.Remove(dir.Path(stale))
	}
	if err := h.open(ctx, tray); err != nil {
		// Whoever started us has no pipe to hear this through.
		return nil, errors.Join(err, h.writeJSON(wire.FailureFile, problem.From(err)), h.lock.Unlock())
	}
	return h, nil
}

func (h *Hub) takeLock(ctx context.Context, tray bool) error {
	ctx, cancel := context.WithTimeout(ctx, 2*drainLimit)
	defer cancel()
	for {
		// Callers hold the lock for an instant to see whether it is held, so one failure proves nothing.
		if locked, err := h.lock.TryLock(); locked || err != nil {
			return err
		}
		if other, running := hubclient.Running(h.dir); running {
			equal := other.Version == version.Current
			if !version.Newer(other.Version) && (!equal || !tray || other.Tray) {
				return problem.Refuse(CodeAlreadyRunning, "Studio Sidecar %s is already running (process %d).", other.Version, other.PID)
			}
			_ = hubclient.AskToQuit(ctx, other)
		}
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return problem.New("hub_stuck", "Another Studio Sidecar holds %s and does not answer.", h.lock.Path()).
				WithFix("End that studio-sidecar process, then try again.")
		}
	}
}

func (h *Hub) open(ctx context.Context, tray bool) error {
	state, err := product.Open(h.dir)
	if err != nil {
		return err
	}
	if h.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
		return errors.Join(err, state.Close())
	}
	h.server = newServer(state, wire.Address{
		Hub:  wire.Hub{Version: version.Current, PID: os.Getpid(), Tray: tray},
		Host: h.listener.Addr().String(), Token: rand.Text(),
	})
	if err := h.writeJSON(wire.AddressFile, h.server.address); err != nil {
		return errors.Join(err, h.listener.Close(), state.Close())
	}
	return nil
}

func (h *Hub) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(h.dir.Path(name), data, 0o600)
}

// Serve answers calls until ctx ends, someone asks it to quit or, with no tray, it has been idle for ten minutes.
func (h *Hub) Serve(ctx context.Context) error {
	state := h.server.product
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		state.Run(background)
	}()
	web := &http.Server{Handler: h.server, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = web.Serve(h.listener) }()
	slog.Info("hub started", "version", version.Current, "tray", h.server.address.Tray)

	h.waitForEnd(ctx)
	// From here callers wait for the next hub instead of finding this one.
	_ = os.Remove(h.dir.Path(wire.AddressFile))
	h.server.drain(drainLimit)
	// Closing cancels the calls that are left, which still need Studio to stop their playtests.
	_ = web.Close()
	h.server.awaitCalls(cleanUpLimit)
	stopBackground()
	<-stopped
	return errors.Join(state.Close(), h.lock.Unlock())
}

func (h *Hub) waitForEnd(ctx context.Context) {
	check := time.NewTicker(idleLimit / 20)
	defer check.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.server.quit:
			return
		case <-check.C:
			if !h.server.address.Tray && h.server.idleFor() >= idleLimit {
				return
			}
		}
	}
}

// MarkQuit records that the person chose Quit, so that clients which are already running do not start another hub.
func MarkQuit(dir statedir.Dir) error {
	return atomicfile.Write(dir.Path(wire.QuitFile), []byte(time.Now().Format(time.RFC3339Nano)), 0o600)
}
