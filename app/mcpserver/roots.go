package mcpserver

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/project"
)

const (
	rootsKey = "roots"
	// rootsPatience is how long a client that offers roots may take to give them, before calls go on without.
	rootsPatience = 3 * time.Second
	// From this version of the protocol on, a server asks only by answering a call with a question.
	asksByResult = "2026-07-28"
)

// roots are the client's workspace folders, in which the hub looks for a project.
type roots struct {
	mu      sync.Mutex
	askedAt time.Time
	settled bool
	folders []string
}

func (r *roots) known() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folders
}

// learnRoots asks for them at the first call. It returns the question, when that has to be the call's result.
//
//nolint:staticcheck // The protocol has deprecated roots, but clients that start us outside the workspace offer nothing else.
func (s *server) learnRoots(ctx context.Context, call *mcp.CallToolRequest) *mcp.CallToolResult {
	r := &s.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	answer, answered := call.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
	switch capabilities := call.ClientCapabilities(); {
	case answered:
	case r.settled:
		return nil
	case capabilities == nil || capabilities.RootsV2 == nil || s.knowsProject():
	case call.ProtocolVersion() < asksByResult:
		ctx, cancel := context.WithTimeout(ctx, rootsPatience)
		defer cancel()
		answer, _ = call.Session.ListRoots(ctx, nil)
	case r.askedAt.IsZero():
		r.askedAt = time.Now()
		fallthrough
	case time.Since(r.askedAt) < rootsPatience:
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
	}
	r.settled = true
	if answer != nil {
		r.folders = nil
		for _, root := range answer.Roots {
			r.folders = append(r.folders, folderOf(root.URI))
		}
	}
	return nil
}

func (s *server) knowsProject() bool {
	_, found := project.Find(s.options.Caller.Dir)
	return found || s.options.Caller.Project != ""
}

// folderOf reads a file URI, or the plain path that some clients send.
func folderOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return uri
	}
	if parsed.Host != "" && parsed.Host != "localhost" {
		return filepath.FromSlash("//" + parsed.Host + parsed.Path)
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return parsed.Path
}
