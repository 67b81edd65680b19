// Package delay waits without outliving a call.
package delay

import (
	"context"
	"time"
)

// For returns after the duration, or with ctx's error when that ends first.
func For(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
