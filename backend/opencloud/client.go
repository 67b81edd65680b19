// Package opencloud talks to Roblox's web services. It waits out rate limits, retries reads,
// and never sends a write again once it may have arrived.
package opencloud

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/version"
)

// StandInVariable names a loopback server that stands in for every Roblox host.
const StandInVariable = "STUDIO_SIDECAR_CLOUD_URL"

const (
	apiHost = "apis.roblox.com"
	// maxFailures counts attempts that got no usable answer; maxRefusals counts 429s in a row.
	maxFailures = 4
	maxRefusals = 10
	maxReply    = 4 << 20
	// slowestUplink, in bytes a second, sets how long an upload may take.
	slowestUplink = 10_000
)

// Client holds what all requests share: the connection settings and the state of each rate limit.
type Client struct {
	standIn string
	http    *http.Client

	mu    sync.Mutex
	lanes map[string]*lane
}

// New returns a client for Roblox, or for the loopback server at standIn when that is not blank.
func New(standIn string) (*Client, error) {
	standIn = strings.TrimRight(strings.TrimSpace(standIn), "/")
	if standIn != "" && !isLoopback(standIn) {
		return nil, problem.Refuse("bad_cloud_url", "%s is %q, which is not a server on this computer.", StandInVariable, standIn).
			WithFix("Unset it, or use an address such as http://127.0.0.1:4100.")
	}
	return &Client{
		standIn: standIn,
		lanes:   map[string]*lane{},
		http: &http.Client{
			// Uploads have been lost on pooled connections, so each request gets a fresh HTTP/1.1 one.
			Transport: &http.Transport{
				Proxy:               http.ProxyFromEnvironment,
				DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
				TLSHandshakeTimeout: 10 * time.Second,
				DisableKeepAlives:   true,
			},
			// A redirect would carry the key to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

func isLoopback(address string) bool {
	link, err := url.Parse(address)
	if err != nil || (link.Scheme != "http" && link.Scheme != "https") {
		return false
	}
	return link.Hostname() == "localhost" || net.ParseIP(link.Hostname()).IsLoopback()
}

// Simulated reports whether a stand-in answers in place of Roblox.
func (c *Client) Simulated() bool { return c.standIn != "" }

// Wait is a pause that the person should see.
type Wait struct {
	Until  time.Time
	Reason string
}

// Session makes requests with one key. Its hooks are optional.
type Session struct {
	// OnWait is told of each pause.
	OnWait func(Wait)
	// Before runs when a request is about to leave, after any pause. Its error stops the request.
	Before func() error
	// AfterNoEffect runs when a write turned out to have had no effect, before the next attempt.
	AfterNoEffect func() error
	// Background requests leave part of each rate limit to those that someone is waiting for.
	Background bool

	client *Client
	key    Key
}

// With returns a session that uses the key.
func (c *Client) With(key Key) Session { return Session{client: c, key: key} }

type request struct {
	// lane names the rate limit that applies.
	lane   string
	method string
	host   string
	path   string
	write  bool
	public bool
	// document takes the reply as it is, into a *[]byte.
	document    bool
	contentType string
	body        func() io.Reader
	size        int64
}

func (s Session) do(ctx context.Context, r request, into any) error {
	lane := s.client.lane(r.lane)
	for failures, refusals := 0, 0; ; {
		err := s.attempt(ctx, lane, r, into)
		if hook, ok := errors.AsType[stopped](err); ok {
			return hook.error
		}
		switch {
		case problem.Has(err, CodeRateLimited) && refusals < maxRefusals:
			refusals++
		case retryable(r, err) && failures+1 < maxFailures:
			failures++
			pause := Wait{Until: time.Now().Add(time.Second << failures / 4), Reason: problem.From(err).Cause}
			if err := s.pause(ctx, pause); err != nil {
				return err
			}
		case problem.Has(err, CodeFailing) && r.write:
			return problem.From(err).WithOutcome(problem.Indeterminate)
		default:
			return err
		}
	}
}

// stopped marks the error of a hook, which is no reply of Roblox's and is never retried.
type stopped struct{ error }

func retryable(r request, err error) bool {
	return problem.Has(err, CodeUnreachable) || problem.Has(err, CodeFailing) && !r.write
}

func (s Session) pause(ctx context.Context, wait Wait) error {
	if s.OnWait != nil && wait.Reason != "" {
		s.OnWait(wait)
	}
	select {
	case <-time.After(time.Until(wait.Until)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s Session) attempt(ctx context.Context, lane *lane, r request, into any) error {
	leave, err := lane.enter(ctx, s)
	if err != nil {
		return err
	}
	defer leave()
	if s.Before != nil {
		if err := s.Before(); err != nil {
			return stopped{err}
		}
	}
	if !r.write {
		return s.exchange(ctx, lane, r, into)
	}
	// Abandoning a write would leave its outcome unknown.
	err = s.exchange(context.WithoutCancel(ctx), lane, r, into)
	if err != nil && !problem.Has(err, CodeFailing) && s.AfterNoEffect != nil {
		return errors.Join(s.AfterNoEffect(), err)
	}
	return err
}

func (s Session) exchange(caller context.Context, lane *lane, r request, into any) error {
	limit, patience := int64(maxReply), time.Duration(30+r.size/slowestUplink)*time.Second
	if r.document {
		limit, patience = maxDocument, documentPatience
	}
	ctx, cancel := context.WithTimeout(caller, patience)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	outgoing, err := s.build(ctx, r)
	if err != nil {
		return err
	}
	var body []byte
	response, err := s.client.http.Do(outgoing)
	if err == nil {
		defer response.Body.Close()
		lane.observe(response.StatusCode, response.Header)
		body, err = io.ReadAll(io.LimitReader(response.Body, limit))
	}
	switch document, isDocument := into.(*[]byte); {
	case err == nil && isDocument && response.StatusCode == http.StatusOK:
		*document = body
		return nil
	case err == nil:
		return decodeReply(response.StatusCode, s.key.redact(body), into)
	case caller.Err() != nil:
		return caller.Err()
	default:
		return transportProblem(err, connected.Load())
	}
}

func (s Session) build(ctx context.Context, r request) (*http.Request, error) {
	base := s.client.standIn
	if base == "" {
		base = "https://" + r.host
	}
	var body io.Reader
	if r.body != nil {
		body = r.body()
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, base+r.path, body)
	if err != nil {
		return nil, err
	}
	outgoing.ContentLength = r.size
	outgoing.Header.Set("User-Agent", "studio-sidecar/"+version.Current)
	if r.contentType != "" {
		outgoing.Header.Set("Content-Type", r.contentType)
	}
	if !r.public {
		outgoing.Header.Set("x-api-key", s.key.Reveal())
	}
	return outgoing, nil
}
