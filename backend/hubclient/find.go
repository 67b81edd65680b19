package hubclient

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/gofrs/flock"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/version"
	"studio-sidecar/backend/wire"
	"studio-sidecar/platform/launch"
)

const (
	startLimit = 40 * time.Second
	pollEvery  = 5 * time.Millisecond
	// startAgainAfter covers a hub that gave way to one which then exited.
	startAgainAfter = 3 * time.Second
)

// CodeNotRunning is the problem code for a hub that is not there and is not to be started.
const CodeNotRunning = "hub_not_running"

// Running returns the address of the hub that holds the state folder.
func Running(dir statedir.Dir) (wire.Address, bool) {
	var address wire.Address
	// Without the lock the file is a dead hub's, and its port may be anyone's by now.
	found := locked(dir) && readJSON(dir.Path(wire.AddressFile), &address)
	return address, found
}

func locked(dir statedir.Dir) bool {
	lock := flock.New(dir.Path(wire.LockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	return err == nil && !free
}

func readJSON(path string, into any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

// AskToQuit tells a hub to finish its calls and exit.
func AskToQuit(ctx context.Context, address wire.Address) error {
	response, err := post(ctx, newTransport(), address, wire.RouteQuit, nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// Stop ends the running hub and waits until it has let go of the state folder. It reports whether one ran.
func Stop(ctx context.Context, dir statedir.Dir) (bool, error) {
	address, running := Running(dir)
	if !running {
		return false, nil
	}
	// The hub may be gone before its reply is out, so only the lock tells.
	_ = AskToQuit(ctx, address)
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for locked(dir) {
		if next, replaced := Running(dir); replaced && next.PID != address.PID {
			break
		}
		if delay.For(ctx, pollEvery) != nil {
			return true, problem.New("hub_stuck", "Studio Sidecar (process %d) was asked to quit and has not.", address.PID).
				WithFix("End that process.")
		}
	}
	return true, nil
}

// StartHub starts a hub that inherits nothing of ours. It gives way by itself if an equal one runs.
func (c *Client) StartHub() error {
	dir := c.options.Dir
	if err := dir.Create(); err != nil {
		return err
	}
	_ = os.Remove(dir.Path(wire.FailureFile))
	_, err := launch.Detached(launch.Command{
		Path: c.options.HubProgram, Args: []string{"hub"}, Dir: string(dir),
		Env: append(launch.LoginEnv(os.Environ()), statedir.Variable+"="+string(dir)),
	})
	if err != nil {
		return problem.Refuse("hub_failed", "Studio Sidecar's background process cannot be started: %v.", err).
			WithFix("Open the Studio Sidecar app, or install it again.")
	}
	return nil
}

// find returns a hub that is no older than this program, starting one when it may.
func (c *Client) find(ctx context.Context) (wire.Address, error) {
	var started time.Time
	for {
		address, running := Running(c.options.Dir)
		mayStart := c.options.HubProgram != "" && !c.quitSinceStart()
		var failure problem.Problem
		switch {
		case running && (!mayStart || !version.Newer(address.Version)):
			return address, nil
		case !mayStart:
			return address, problem.Refuse(CodeNotRunning, "Studio Sidecar is not running.").WithFix("Ask the person to open the Studio Sidecar app.")
		case !started.IsZero() && readJSON(c.options.Dir.Path(wire.FailureFile), &failure):
			return address, failure.WithOutcome(problem.Refused)
		case started.IsZero() || (time.Since(started) > startAgainAfter && !locked(c.options.Dir)):
			started = time.Now()
			if err := c.StartHub(); err != nil {
				return address, err
			}
		}
		if err := delay.For(ctx, pollEvery); err != nil {
			return address, err
		}
	}
}

func (c *Client) quitSinceStart() bool {
	text, _ := os.ReadFile(c.options.Dir.Path(wire.QuitFile))
	quitAt, err := time.Parse(time.RFC3339Nano, string(text))
	return err == nil && quitAt.After(c.since)
}
