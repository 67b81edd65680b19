//go:build !unix

package luau

import "context"

func withAllocator(ctx context.Context) context.Context { return ctx }
