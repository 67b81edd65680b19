package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	defaultReplyLimit = 100_000
	cutMarker         = "... (truncated)"
	// callLimit is past Studio's own timeout of two minutes.
	callLimit = 130 * time.Second
	// gapLimit is how long a read waits for the broker to move and Studio to attach again.
	gapLimit = 10 * time.Second
	// CodeWrongPlace is the guard's refusal.
	CodeWrongPlace = "wrong_place"
	// CodeDamaged is a reply that is not whole.
	CodeDamaged = "reply_damaged"
)

// Call is one run of our Luau.
type Call struct {
	Program *luau.Program
	Args    luau.Args
	// DataModel is Edit when empty.
	DataModel place.DataModel
	// Spliced is the user's code, where it cannot be sent as data.
	Spliced *string
	// Write calls are never sent twice. Make them while holding Exclusive.
	Write bool
	// ReplyLimit lowers the size of pages, for diagnosis.
	ReplyLimit int
	// Nonce is made up when empty. Set it to fetch what the call stages.
	Nonce string
}

func (c Call) dataModel() place.DataModel { return cmp.Or(c.DataModel, place.Edit) }

// NewNonce returns a name for one call.
func NewNonce() string { return rand.Text()[:16] }

// Luau runs a program in the Studio's place, and nowhere else.
func (l *Link) Luau(ctx context.Context, studio place.Studio, call Call) (luau.Reply, error) {
	guard, err := l.guardFor(ctx, studio, call.dataModel())
	if err != nil {
		return luau.Reply{}, err
	}
	return l.execute(ctx, studio.StudioID, guard, call)
}

func (l *Link) execute(ctx context.Context, studioID string, guard luau.Guard, call Call) (luau.Reply, error) {
	var giveUp time.Time
	for {
		reply, err := l.executeOnce(ctx, studioID, guard, call)
		if err == nil {
			return reply, nil
		}
		failure := problem.From(err)
		if failure.Outcome == problem.Indeterminate && call.Write {
			l.Doubt(studioID)
			return reply, failure.WithFix("It may have taken effect, and was not sent again. Look at the place before repeating it. %s", failure.Fix)
		}
		if giveUp.IsZero() {
			giveUp = time.Now().Add(gapLimit)
		}
		passing := isGap(err) || failure.Code == CodeDamaged || l.cameBack(ctx, studioID, err)
		if passing && time.Now().Before(giveUp) && delay.For(ctx, retryGap) == nil {
			continue
		}
		if failure.Outcome == problem.Indeterminate {
			failure = failure.WithOutcome(problem.Failed)
		}
		return reply, failure
	}
}

func (l *Link) executeOnce(ctx context.Context, studioID string, guard luau.Guard, call Call) (luau.Reply, error) {
	request := luau.Request{Nonce: cmp.Or(call.Nonce, NewNonce()), Guard: guard, ReplyLimit: int(l.replyLimit.Load()), Args: call.Args}
	if call.ReplyLimit > 0 {
		request.ReplyLimit = min(request.ReplyLimit, call.ReplyLimit)
	}
	var code string
	if call.Spliced != nil {
		code = call.Program.CodeWith(request, *call.Spliced)
	} else {
		code = call.Program.Code(request)
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	result, err := l.Send(ctx, "execute_luau", map[string]string{"studio_id": studioID, "datamodel_type": string(call.dataModel()), "code": code})
	if err != nil {
		return luau.Reply{}, err
	}
	text := TextOf(result)
	reply, err := luau.ParseReply(request.Nonce, text)
	if err != nil {
		if kept, cut := strings.CutSuffix(text, cutMarker); cut && strings.HasPrefix(kept, request.Nonce) {
			l.replyLimit.Store(int64(len(kept)))
		}
		return reply, problem.New(CodeDamaged, "Studio's reply was incomplete or damaged: %.80q.", text).WithOutcome(problem.Indeterminate)
	}
	return reply, l.statusProblem(studioID, reply)
}

func (l *Link) statusProblem(studioID string, reply luau.Reply) error {
	switch reply.Status {
	case luau.StatusWrongPlace:
		l.forget(studioID)
		var found identity
		_ = reply.Decode(&found)
		return problem.Refuse(CodeWrongPlace, "That Studio now has another place open, %s (place %s), so nothing ran.", found.Name, found.PlaceID).
			WithFix("List the Studios and name the place again.")
	case luau.StatusFault:
		var message luau.Text
		_ = reply.Decode(&message)
		return problem.New("luau_fault", "Studio Sidecar's own Luau failed in Studio: %s.", message).
			WithFix("Roblox may have withdrawn something that it uses: run studio-sidecar selftest.").WithOutcome(problem.Indeterminate)
	default:
		return nil
	}
}
