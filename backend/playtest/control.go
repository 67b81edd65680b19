package playtest

import (
	"context"
	"embed"
	"errors"
	"slices"
	"time"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

//go:embed playtest/*.luau
var files embed.FS

var (
	characterProgram = luau.Link([]luau.Library{files}, "playtest/character")
	pingProgram      = luau.Link(nil)
)

const (
	startStopPlay = "start_stop_play"
	switchLimit   = 30 * time.Second
	// afterReplyLimit is how long Studio gets to do what it has said it did.
	afterReplyLimit = 8 * time.Second
	answerLimit     = 20 * time.Second
	pollGap         = 100 * time.Millisecond
)

// control starts and stops one Studio's playtest, by its state and not by its replies, which can be lost or untrue.
type control struct {
	link   *studio.Link
	studio place.Studio
}

func (c control) playing(ctx context.Context) (bool, error) {
	live, err := c.link.DataModels(ctx, c.studio.StudioID)
	return err == nil && !slices.Contains(live, place.Edit), err
}

// set asks once, and returns when Studio's state agrees. beforeSend can stop the request.
func (c control) set(ctx context.Context, play bool, beforeSend func(verified place.Studio) error) error {
	release, err := c.link.Exclusive(ctx, c.studio)
	if err != nil {
		return err
	}
	defer release()
	verified, err := c.link.Verify(ctx, c.studio)
	if err == nil && verified.Playing == play {
		return nil
	}
	if err != nil && (play || !problem.Has(err, studio.CodeUnreachable)) {
		// Only a playtest that does not answer is stopped without its word on which place it is.
		return err
	}
	if err := beforeSend(verified); err != nil {
		return err
	}
	// A start that is given up half way would begin after our stop, and be left running.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), switchLimit)
	defer cancel()
	answer := make(chan error, 1)
	go func() {
		_, err := c.link.Send(ctx, startStopPlay, map[string]any{"studio_id": c.studio.StudioID, "is_start": play})
		answer <- err
		time.AfterFunc(afterReplyLimit, cancel)
	}()
	if poll(ctx, func() (bool, error) { now, err := c.playing(ctx); return err == nil && now == play, nil }) == nil {
		return nil
	}
	verb := map[bool]string{true: "start", false: "stop"}[play]
	stuck := problem.New("play_stuck", "Studio did not %s the playtest.", verb)
	if err := <-answer; err != nil {
		stuck.Cause += " " + problem.From(err).Cause
	}
	return stuck.WithFix("Ask the person to %s it in Studio, and to restart Studio if this keeps happening.", verb)
}

// awaitAnswers waits until Luau runs in both DataModels of the playtest.
func (c control) awaitAnswers(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	for _, dataModel := range []place.DataModel{place.Server, place.Client} {
		err := poll(limited, func() (bool, error) {
			_, err := c.link.Luau(limited, c.studio, studio.Call{Program: pingProgram, DataModel: dataModel})
			return err == nil, nil
		})
		if err != nil {
			return errors.Join(ctx.Err(), problem.New("play_unreachable", "The playtest started, but its %s never answered.", dataModel).
				WithFix("Ask the person to restart Studio."))
		}
	}
	return nil
}

func (c control) hasCharacter(ctx context.Context) (has bool, err error) {
	reply, err := c.link.Luau(ctx, c.studio, studio.Call{Program: characterProgram, DataModel: place.Server})
	if err == nil {
		err = reply.Decode(&has)
	}
	return has, err
}

// poll tries until it is done, fails, or ctx ends.
func poll(ctx context.Context, try func() (done bool, err error)) error {
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		if err := delay.For(ctx, pollGap); err != nil {
			return err
		}
	}
}
