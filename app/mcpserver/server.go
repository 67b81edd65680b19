// Package mcpserver is the stdio MCP server. It lists tools by itself and forwards calls to the hub.
package mcpserver

import (
	"context"
	_ "embed"
	"errors"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/version"
	"studio-sidecar/platform/process"
)

//go:embed instructions.md
var instructions string

type server struct {
	mcp     *mcp.Server
	options hubclient.Options

	connect sync.Once
	client  *hubclient.Client
}

// Serve answers one client until it closes our input or dies.
func Serve(ctx context.Context, list ToolList, options hubclient.Options) error {
	s := &server{options: options}
	s.mcp = mcp.NewServer(
		&mcp.Implementation{Name: "studio-sidecar", Title: "Studio Sidecar", Version: version.Current},
		&mcp.ServerOptions{Instructions: instructions},
	)
	if err := s.addTools(list); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Some clients die without closing our input.
	go func() {
		select {
		case <-process.WatchParent(ctx):
			stop()
		case <-ctx.Done():
		}
	}()
	if err := s.mcp.Run(ctx, &mcp.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// hub returns the connection. It is made at the first call, when the client has said who it is.
func (s *server) hub(info *mcp.Implementation, capabilities *mcp.ClientCapabilities) *hubclient.Client {
	s.connect.Do(func() {
		s.options.Caller.Client = "AI client"
		if info != nil && info.Name != "" {
			s.options.Caller.Client = info.Name
		}
		if capabilities != nil && capabilities.Elicitation != nil {
			s.options.Caller.Asking = catalog.AskElicit
		}
		s.client = hubclient.New(s.options)
	})
	return s.client
}
