package studio

import (
	"context"
	"time"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const releaseLimit = 5 * time.Second

var unstageProgram = luau.Link(nil, "core/unstage")

// Whole returns all of a reply that core/whole.luau made. The call must have been given its nonce.
func (l *Link) Whole(ctx context.Context, studio place.Studio, call Call, reply luau.Reply) ([]byte, error) {
	var staged int
	if err := reply.Decode(&staged); err != nil {
		return nil, err
	}
	text, fetched := reply.Page, 0
	l.Unstage(ctx, studio, call, staged, func(page []byte) { text, fetched = append(text, page...), fetched+1 })
	if reply.More && (staged == 0 || fetched < staged) {
		return nil, problem.New("too_large", "Studio's answer is longer than one reply, and Studio could not keep the rest for fetching.").
			WithFix("Ask for less at a time.")
	}
	return text, nil
}

// Unstage passes each page that a call staged to take, in order, until one is missing. It then removes them from Studio.
func (l *Link) Unstage(ctx context.Context, studio place.Studio, staged Call, pages int, take func(page []byte)) {
	if pages == 0 {
		return
	}
	call := Call{Program: unstageProgram, DataModel: staged.DataModel}
	// The nonce is the guard here: only the DataModel that staged the pages has them.
	for page := 1; page <= pages; page++ {
		call.Args = luau.Args{"nonce": staged.Nonce, "page": page}
		reply, err := l.execute(ctx, studio.StudioID, luau.Guard{}, call)
		if err != nil || reply.Status != luau.StatusOK {
			break
		}
		take(reply.Page)
	}
	l.release(ctx, studio, staged)
}

func (l *Link) release(ctx context.Context, studio place.Studio, staged Call) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	call := Call{Program: unstageProgram, DataModel: staged.DataModel, Args: luau.Args{"nonce": staged.Nonce}}
	// Pages that cannot be removed now expire by themselves.
	_, _ = l.execute(ctx, studio.StudioID, luau.Guard{}, call)
}
