package builtin

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

const (
	playNote = "There is no restore point: changes made here end with the playtest."
	// callLimit leaves room for the slowest tools, which generate for minutes.
	callLimit = 15 * time.Minute
	readTries = 3
)

// runInPlace checks the place, then sends the call once. Writes to one Studio take turns.
func (i *invocation) runInPlace(ctx context.Context) (Output, error) {
	if i.effect == catalog.Read {
		return i.read(ctx)
	}
	release, err := i.link.Exclusive(ctx, i.call.Studio)
	if err != nil {
		return Output{}, err
	}
	defer release()
	if i.call.Tool == multiEdit || i.call.Tool == insertAsset || (i.call.Tool == executeLuau && i.dataModel() == place.Edit) {
		return i.sendRestorably(ctx)
	}
	verified, err := i.link.Verify(ctx, i.call.Studio)
	if err == nil {
		err = i.respectLease(verified)
	}
	if err != nil {
		return Output{}, problem.From(err).WithOutcome(problem.Refused)
	}
	if known, _ := classify(i.call.Tool); known.builds && !verified.Playing {
		return i.sendRestorably(ctx)
	}
	out, err := i.send(ctx)
	if i.call.Tool == startStopPlay {
		i.settleLease(ctx, err == nil && !out.IsError)
	}
	return out, err
}

// settleLease ends the lease after a stop or a start that came to nothing, and else ties it to the playtest.
func (i *invocation) settleLease(ctx context.Context, succeeded bool) {
	if succeeded && !i.starts() {
		i.Leases.Ended(i.call.Studio)
		return
	}
	now, err := i.link.Verify(context.WithoutCancel(ctx), i.call.Studio)
	if err == nil && !succeeded && !now.Playing {
		i.Leases.Ended(now)
	} else if err == nil {
		i.Leases.Seen(now)
	}
}

func (i *invocation) read(ctx context.Context) (out Output, err error) {
	for range readTries {
		// Verify waits out a connection that has dropped for a moment.
		if _, err := i.link.Verify(ctx, i.call.Studio); err != nil {
			return Output{}, err
		}
		out, err = i.send(ctx)
		if code := out.codeOr(err); code != studio.CodeUnreachable && code != studio.CodeGone && code != studio.CodeOutdated {
			break
		}
	}
	return out, err
}

func (i *invocation) respectLease(verified place.Studio) error {
	switch caller := i.call.Caller; {
	case i.call.Tool == startStopPlay && i.starts():
		return i.Leases.Start(caller, verified)
	case i.call.Tool == startStopPlay:
		return i.Leases.MayStop(caller, verified)
	case i.call.Tool == navigate, i.call.Tool == keyboardInput, i.call.Tool == mouseInput:
		return i.Leases.MaySteer(caller, verified)
	default:
		return nil
	}
}

// sendRestorably makes a restore point first. The call that makes it also checks the place.
func (i *invocation) sendRestorably(ctx context.Context) (out Output, err error) {
	answered := false
	write, err := i.History.Around(ctx, i.call, "", func(before mirror.Checked) (err error) {
		switch {
		case i.edited != nil:
			err = i.edited.unchangedIn(before.State)
		case i.call.Tool == insertAsset:
			err = i.countChildren(ctx)
		}
		if err != nil {
			return problem.From(err).WithOutcome(problem.Refused)
		}
		out, err = i.send(ctx)
		if answered = err == nil; out.failure != nil {
			return out.failure
		}
		return err
	})
	if !answered {
		return out, err
	}
	if out.Outcome() != problem.Refused {
		out.CheckpointID = write.Point.ID
	}
	if i.call.Tool == insertAsset && !out.IsError {
		out.Inserted, out.Note = i.describeInsertion(ctx, write.Before.State)
	}
	out.Note = strings.TrimSpace(out.Note + " " + i.Projects.Trespass(i.call, write.Changed))
	return out, nil
}

// send makes the call, once.
func (i *invocation) send(ctx context.Context) (Output, error) {
	for _, check := range i.unchanged {
		if err := check(); err != nil {
			return Output{}, problem.From(err).WithOutcome(problem.Refused)
		}
	}
	sent := maps.Collect(maps.All(i.arguments))
	studioID := i.call.Studio.StudioID
	if studioID != "" {
		sent[studioIDArgument], _ = json.Marshal(studioID) //nolint:errchkjson // Strings always encode.
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	result, err := i.link.Send(ctx, i.call.Tool, sent)
	if err == nil {
		return outputOf(result, nil), nil
	}
	failure := problem.From(err)
	switch {
	case failure.Outcome != problem.Indeterminate:
	// An error in the tool's own words shows that the call is over.
	case i.effect == catalog.Read, result != nil && failure.Code == studio.CodeToolError:
		failure = failure.WithOutcome(problem.Failed)
	default:
		i.link.Doubt(studioID)
		failure = failure.WithFix("It may have taken effect, and was not sent again. Look at the place before repeating it. %s", failure.Fix)
	}
	if result == nil {
		return Output{}, failure
	}
	return outputOf(result, failure), nil
}

func outputOf(result *mcp.CallToolResult, failure *problem.Problem) Output {
	out := Output{IsError: failure != nil, failure: failure}
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			out.texts = append(out.texts, content.Text)
		case *mcp.ImageContent:
			out.images = append(out.images, catalog.Image{MIMEType: content.MIMEType, Data: content.Data})
		default:
			encoded, _ := json.Marshal(content) //nolint:errchkjson // It arrived as JSON.
			out.texts = append(out.texts, string(encoded))
		}
	}
	out.Text = strings.Join(out.texts, "\n")
	if strings.HasSuffix(out.Text, "... (truncated)") {
		out.Note = "Studio cut this reply. roblox_luau_safe returns results whole."
	}
	if out.Outcome() == problem.Indeterminate {
		out.Note = failure.Fix
	}
	return out
}
