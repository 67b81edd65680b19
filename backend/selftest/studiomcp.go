package selftest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

const (
	replyLimit  = 100_000
	timedCalls  = 10
	slowestCall = 250 * time.Millisecond
)

func aboutStudioMCP() []Assumption {
	return []Assumption{
		{ID: "tools", Claim: "StudioMCP has the tools that we call", Try: findTools},
		{ID: "studio-id", Claim: "Tools take studio_id", Otherwise: "Only one Studio can be open.", Try: checkTargeting},
		{ID: "list", Claim: "The Studio list names each place", Otherwise: "Each Studio is asked once, in Luau.", Try: checkList},
		{ID: "state", Claim: "get_studio_state names the DataModels", Try: checkState},
		{ID: "guard", Claim: "Luau confirms the place, in a reply that passes its checksum", Try: checkGuard},
		{ID: "reply-limit", Claim: "A reply is cut at 100,000 bytes, with a marker", Otherwise: "Pages shrink to a lower limit, and a cut reply is always noticed.", Try: measureReplyLimit},
		{ID: "stale-id", Claim: "A call with an unknown studio_id is refused, in words that we know", Otherwise: "Such a refusal is passed on unexplained.", Try: checkStaleID},
		{ID: "play-error", Claim: "Luau for Server is refused outside a playtest, in words that we know", Otherwise: "Such a write counts as indeterminate.", Try: checkPlayError},
		{ID: "latency", Claim: "A Luau call takes under 250 ms", Otherwise: "Everything works, more slowly.", Try: measureLatency},
	}
}

// raw runs code without our framing, to see what StudioMCP itself does with it.
func (s Subject) raw(ctx context.Context, dataModel place.DataModel, code string) (string, error) {
	result, err := s.Link.Send(ctx, "execute_luau", map[string]string{"studio_id": s.Studio.StudioID, "datamodel_type": string(dataModel), "code": code})
	if err != nil {
		return "", err
	}
	return studio.TextOf(result), nil
}

func findTools(ctx context.Context, s Subject) (string, error) {
	tools, err := s.Link.Tools(ctx)
	if err != nil {
		return "", err
	}
	needed := []string{"list_roblox_studios", "get_studio_state", "execute_luau", "multi_edit", "start_stop_play", "screen_capture"}
	missing := slices.DeleteFunc(needed, func(name string) bool {
		return slices.ContainsFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == name })
	})
	if len(missing) > 0 {
		return "", fmt.Errorf("it lacks %s", strings.Join(missing, ", "))
	}
	return fmt.Sprint(len(tools), " tools"), nil
}

func checkTargeting(ctx context.Context, s Subject) (string, error) {
	return "", s.Link.CheckTargeting(ctx)
}

func checkList(ctx context.Context, s Subject) (string, error) {
	listed, err := s.Link.Peek(ctx)
	named := func(row place.Studio) bool {
		return row.StudioID == s.Studio.StudioID && (row.PlaceID.Published() || row.File != "")
	}
	if err == nil && !slices.ContainsFunc(listed, named) {
		err = errors.New("this Studio's row has neither a place id nor a file")
	}
	return "", err
}

func checkState(ctx context.Context, s Subject) (string, error) {
	dataModels, err := s.Link.DataModels(ctx, s.Studio.StudioID)
	return fmt.Sprint(dataModels), err
}

func checkGuard(ctx context.Context, s Subject) (string, error) {
	_, err := s.Link.Verify(ctx, s.Studio)
	return "", err
}

func measureReplyLimit(ctx context.Context, s Subject) (string, error) {
	text, err := s.raw(ctx, place.Edit, fmt.Sprintf(`return string.rep("x", %d)`, 2*replyLimit))
	rest := strings.TrimLeft(text, "x")
	if kept := len(text) - len(rest); err == nil && (kept != replyLimit || rest != "... (truncated)") {
		err = fmt.Errorf("%d of %d bytes came, followed by %.40q", kept, 2*replyLimit, rest)
	}
	return "", err
}

func checkStaleID(ctx context.Context, s Subject) (string, error) {
	_, err := s.Link.Send(ctx, "get_studio_state", map[string]string{"studio_id": "00000000-0000-4000-8000-000000000000"})
	return "", expectRefusal(err, studio.CodeGone)
}

func checkPlayError(ctx context.Context, s Subject) (string, error) {
	_, err := s.raw(ctx, place.Server, "return 1")
	return "", expectRefusal(err, studio.CodeNotPlaying)
}

func expectRefusal(err error, code string) error {
	switch {
	case err == nil:
		return errors.New("the call went through")
	case problem.Has(err, code):
		return nil
	default:
		return err
	}
}

func measureLatency(ctx context.Context, s Subject) (string, error) {
	times := make([]time.Duration, timedCalls)
	for i := range times {
		start := time.Now()
		if _, err := s.raw(ctx, place.Edit, "return 1"); err != nil {
			return "", err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	median := times[timedCalls/2]
	detail := fmt.Sprintf("median %d ms of %d calls", median.Milliseconds(), timedCalls)
	if median > slowestCall {
		return "", errors.New(detail)
	}
	return detail, nil
}
