// Package hubclient is how every face reaches the hub. It starts the hub when needed, and reconnects.
package hubclient

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/wire"
	"studio-sidecar/platform/layout"
)

// Options say who is calling which hub.
type Options struct {
	Dir    statedir.Dir
	Caller catalog.Caller
	// HubProgram is the light build's path. When it is empty, no hub is ever started.
	HubProgram string
}

// Client is one connection. It is safe for concurrent use.
type Client struct {
	options   Options
	since     time.Time
	transport *http.Transport

	mu      sync.Mutex
	session *session
}

// session is the open request that tells the hub we are here.
type session struct {
	address wire.Address
	ended   <-chan struct{}
	end     context.CancelFunc
}

// New returns a client that connects on first use.
func New(options Options) *Client {
	options.Caller.Connection = rand.Text()
	return &Client{options: options, since: time.Now(), transport: newTransport()}
}

// OwnHub returns the options for this user's hub, to be started from the light build.
func OwnHub(caller catalog.Caller) (Options, error) {
	dir, err := statedir.Find()
	if err != nil {
		return Options{}, err
	}
	program, err := LightBuild()
	return Options{Dir: dir, Caller: caller, HubProgram: program}, err
}

// LightBuild returns the path of the program that clients start: this one, unless this is the window beside it.
func LightBuild() (string, error) {
	program, err := os.Executable()
	// macOS names the link that a terminal followed, where the other systems name its target.
	if err == nil && runtime.GOOS == "darwin" {
		program, err = filepath.EvalSymlinks(program)
	}
	return layout.Light(program), err
}

// ThisProcess describes the running process as a caller: its folder, PATH and ROBLOX_* variables.
func ThisProcess(face catalog.Face) catalog.Caller {
	caller := catalog.Caller{Face: face, Client: string(face), Path: os.Getenv("PATH"), Env: map[string]string{}}
	caller.Dir, _ = os.Getwd()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ROBLOX_") {
			caller.Env[name] = strings.TrimSpace(value)
		}
	}
	readOnly := strings.ToLower(caller.Env["ROBLOX_STUDIO_MCP_READONLY"])
	caller.ReadOnly = readOnly != "" && readOnly != "0" && readOnly != "false"
	return caller
}

// The hub is on loopback, so no proxy from the environment may see the token.
func newTransport() *http.Transport {
	return &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 8}
}

// Connect makes sure that we are connected, and describes the hub.
func (c *Client) Connect(ctx context.Context) (wire.Hub, error) {
	current, err := c.connected(ctx)
	if err != nil {
		return wire.Hub{}, err
	}
	return current.address.Hub, nil
}

func (c *Client) connected(ctx context.Context) (*session, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		select {
		case <-c.session.ended:
		default:
			return c.session, nil
		}
	}
	c.transport.CloseIdleConnections()
	limited, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		address, err := c.find(limited)
		if err == nil {
			if c.session, err = c.open(limited, address); err == nil {
				return c.session, nil
			}
			err = delay.For(limited, pollEvery)
		}
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return nil, problem.Refuse("hub_failed", "Studio Sidecar's background process does not answer.").
				WithFix("See %s for the reason.", c.options.Dir.Path("hub.log"))
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *Client) open(ctx context.Context, address wire.Address) (*session, error) {
	lasting, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	response, err := post(lasting, c.transport, address, wire.RouteConnect, c.options.Caller) //nolint:bodyclose // Closed below.
	if err != nil {
		end()
		return nil, err
	}
	go func() {
		defer end()
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}()
	return &session{address: address, ended: lasting.Done(), end: end}, nil
}

// Close leaves the hub.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		c.session.end()
	}
	c.transport.CloseIdleConnections()
}

// errTurnedAway means that the hub did not start on the request.
var errTurnedAway = errors.New("the hub turned the request away")

func post(ctx context.Context, transport *http.Transport, address wire.Address, route string, body any) (*http.Response, error) {
	data, err := wire.Encode(body)
	if err != nil {
		return nil, problem.Refuse("bad_arguments", "The arguments are not JSON: %v.", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address.Host+route, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+address.Token)
	response, err := transport.RoundTrip(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	reason, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	if response.StatusCode == http.StatusBadRequest {
		return nil, problem.Refuse("bad_arguments", "The request cannot be read: %s.", bytes.TrimSpace(reason))
	}
	return nil, fmt.Errorf("%w: %s", errTurnedAway, response.Status)
}
