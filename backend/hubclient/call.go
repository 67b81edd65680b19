package hubclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

// Hooks let a face take part in a call. Both are optional.
type Hooks struct {
	Progress func(catalog.Progress)
	// Ask puts a card to the person, for callers that said they can.
	Ask func(gate.Card) gate.Answer
}

// Send makes one request, whose reply may be pending. A request that may have arrived is never sent again.
func (c *Client) Send(ctx context.Context, request wire.Request, onProgress func(catalog.Progress)) wire.Reply {
	request.Connection = c.options.Caller.Connection
	for giveUp := time.Now().Add(startLimit); ; {
		current, err := c.connected(ctx)
		if err != nil {
			return wire.Failure(err)
		}
		reply, err := c.exchange(ctx, current, request, onProgress)
		_, explained := errors.AsType[*problem.Problem](err)
		switch {
		case err == nil:
			return reply
		case explained:
			return wire.Failure(err)
		case ctx.Err() != nil:
			return wire.Failure(problem.New("cancelled", "The call was cancelled, but may have taken effect already.").
				WithFix("Check what it changed before making it again.").WithOutcome(problem.Indeterminate))
		case !neverArrived(err):
			current.end()
			return wire.Failure(problem.New("hub_lost", "Studio Sidecar stopped during this call, so it may or may not have taken effect.").
				WithFix("Check what it changed before making it again. The next call reconnects.").WithOutcome(problem.Indeterminate))
		case time.Now().After(giveUp):
			return wire.Failure(problem.Refuse("hub_failed", "Studio Sidecar is not taking calls: %v.", err).WithFix("Try again shortly."))
		}
		// A hub that is finishing its calls keeps our session until it exits.
		_ = delay.For(ctx, pollEvery)
	}
}

func neverArrived(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, errTurnedAway) || (isNetwork && failure.Op == "dial")
}

func (c *Client) exchange(ctx context.Context, current *session, request wire.Request, onProgress func(catalog.Progress)) (wire.Reply, error) {
	response, err := post(ctx, c.transport, current.address, wire.RouteCall, request)
	if err != nil {
		return wire.Reply{}, err
	}
	defer response.Body.Close()
	for lines := json.NewDecoder(response.Body); ; {
		var line wire.Line
		if err := lines.Decode(&line); err != nil {
			return wire.Reply{}, err
		}
		if line.Reply != nil {
			// Reading to the end lets the next call use this connection.
			_, _ = io.Copy(io.Discard, response.Body)
			return *line.Reply, nil
		}
		if line.Progress != nil && onProgress != nil {
			onProgress(*line.Progress)
		}
	}
}

// Finish makes a call and follows it to its end, however long that takes.
func (c *Client) Finish(ctx context.Context, name string, arguments json.RawMessage, hooks Hooks) wire.Reply {
	reply := c.Send(ctx, wire.Request{Name: name, Arguments: arguments}, hooks.Progress)
	for reply.Pending != nil {
		wait := wire.Wait(reply.Pending.JobID)
		if card := reply.Pending.Card; card != nil && hooks.Ask != nil {
			wait.Answer = new(hooks.Ask(*card))
		}
		reply = c.Send(ctx, wait, hooks.Progress)
	}
	return reply
}

// Call is Finish with typed input and output. Its error is a *problem.Problem.
func Call[Out any](ctx context.Context, c *Client, name string, in any, hooks Hooks) (Out, error) {
	var out Out
	arguments, err := wire.Encode(in)
	if err != nil {
		return out, err
	}
	reply := c.Finish(ctx, name, arguments, hooks)
	if reply.Problem != nil {
		return out, reply.Problem
	}
	err = json.Unmarshal(reply.Result, &out)
	return out, err
}

// Follow delivers the named topics, or all, until ctx ends or the hub goes; then the channel closes.
// Nothing that happens after it has returned is missed, so read the current state after calling it.
func (c *Client) Follow(ctx context.Context, topics ...string) (<-chan events.Event, error) {
	current, err := c.connected(ctx)
	if err != nil {
		return nil, err
	}
	response, err := post(ctx, c.transport, current.address, wire.RouteEvents, topics) //nolint:bodyclose // Closed below.
	if err != nil {
		return nil, err
	}
	stream := make(chan events.Event)
	go func() {
		defer close(stream)
		defer response.Body.Close()
		for lines := json.NewDecoder(response.Body); ; {
			var event events.Event
			if lines.Decode(&event) != nil {
				return
			}
			select {
			case stream <- event:
			case <-ctx.Done():
				return
			}
		}
	}()
	return stream, nil
}
