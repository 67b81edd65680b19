package opencloud

import (
	"context"
	"net/http"
	"time"
)

// These allow for several times the API dump, on a slow line.
const (
	maxDocument      = 64 << 20
	documentPatience = 3 * time.Minute
)

// Document fetches a public file from one of Roblox's hosts. It sends no key.
func (c *Client) Document(ctx context.Context, host, path string) (content []byte, _ error) {
	r := request{lane: host, method: http.MethodGet, host: host, path: path, public: true, document: true}
	err := c.With(Key{}).do(ctx, r, &content)
	return content, err
}
