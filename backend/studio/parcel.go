package studio

import (
	"context"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	// safeRequest is the size known to arrive, and longestRequest is under the megabyte that is reported to.
	// Both leave room for the guard and the mirror's digest.
	safeRequest    = 145_000
	longestRequest = 890_000
	largestParcel  = 128 << 20
)

var parkProgram = luau.Link(nil, "core/park")

// Park makes arguments of any size fit a request to a program that has the step core/parcel, by staging them
// in Studio first. Call release after that request.
func (l *Link) Park(ctx context.Context, studio place.Studio, program *luau.Program, args luau.Args) (_ luau.Args, release func(), _ error) {
	literal := luau.Literal(args)
	size := sentSize(program.Code(luau.Request{})) + sentSize(literal)
	if size <= safeRequest {
		return args, func() {}, nil
	}
	tooLarge := problem.Refuse("too_large", "The change takes %d bytes to send, which is more than this Studio can be given.", len(literal)).
		WithFix("Make it in several calls.")
	if len(literal) > largestParcel {
		return nil, nil, tooLarge
	}
	nonce, pages := NewNonce(), cutParcel(literal)
	release = func() { l.release(ctx, studio, Call{Nonce: nonce}) }
	for i, page := range pages {
		reply, err := l.Luau(ctx, studio, Call{Program: parkProgram, Args: luau.Args{"nonce": nonce, "number": i + 1, "pages": len(pages), "page": page}})
		switch {
		case err != nil:
			release()
			return nil, nil, problem.From(err).WithOutcome(problem.Refused)
		case reply.Status == luau.StatusOK:
		case size <= longestRequest:
			return args, func() {}, nil
		default:
			return nil, nil, tooLarge
		}
	}
	return luau.Args{"parcel": luau.Args{"nonce": nonce, "pages": len(pages)}}, release, nil
}

// sentSize is the size of Luau as a JSON string.
func sentSize(code string) int {
	size := len(code)
	for i := range len(code) {
		size += jsonGrowth(code[i])
	}
	return size
}

func jsonGrowth(c byte) int {
	switch c {
	case '"', '\\':
		return 1
	case '<', '>', '&':
		return len(`\u003c`) - 1
	default:
		return 0
	}
}

// cutParcel allows for a page being escaped twice more: as a Luau string, and as JSON.
func cutParcel(literal string) (pages []string) {
	start, size, room := 0, 0, safeRequest-sentSize(parkProgram.Code(luau.Request{}))
	for i := range len(literal) {
		if size += 1 + jsonGrowth(literal[i]); literal[i] == '"' || literal[i] == '\\' {
			size += len(`\\`)
		}
		if size >= room || i == len(literal)-1 {
			pages, start, size = append(pages, literal[start:i+1]), i+1, 0
		}
	}
	return pages
}
