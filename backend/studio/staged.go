package studio

import (
	"context"
	"time"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
)

const releaseLimit = 5 * time.Second

var unstageProgram = luau.Link(nil, "core/unstage")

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
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	call.Args = luau.Args{"nonce": staged.Nonce}
	// Pages that cannot be removed now expire by themselves.
	_, _ = l.execute(ctx, studio.StudioID, luau.Guard{}, call)
}
