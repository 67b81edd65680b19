// Package mcpserver is the stdio MCP server. It lists tools by itself and forwards calls to the hub.
package mcpserver

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/product"
	"studio-sidecar/backend/toollist"
	"studio-sidecar/backend/version"
	"studio-sidecar/platform/process"
)

//go:embed instructions.md
var instructions string

type server struct {
	mcp     *mcp.Server
	options hubclient.Options
	list    ToolList
	own     []toollist.Tool
	// operations is built at the first call.
	operations func() catalog.Catalog
	// following says that we hear from the hub when Studio's tools change.
	following atomic.Bool

	roots   roots
	connect sync.Once
	client  *hubclient.Client
}

// Serve answers one client until it closes our input or dies.
func Serve(ctx context.Context, list ToolList, options hubclient.Options) error {
	if !slices.Contains([]ToolList{DefaultList, BudgetList, FullList}, list) {
		return problem.Refuse("bad_arguments", "--tools %q is not known.", list).WithFix("Use default, budget or full.")
	}
	own, err := toollist.All()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{options: options, list: list, own: own, operations: sync.OnceValue(product.Catalog)}
	s.mcp = mcp.NewServer(
		&mcp.Implementation{Name: "studio-sidecar", Title: "Studio Sidecar", Version: version.Current},
		&mcp.ServerOptions{Instructions: instructions},
	)
	s.offerTools()
	s.offerSkills()
	s.mcp.AddReceivingMiddleware(s.announce)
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

// announce lets a hub that already runs show the client as connected before its first call.
func (s *server) announce(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if list, listing := request.(*mcp.ListToolsRequest); listing {
			// The handler writes to the request, so read it first.
			info, capabilities := list.ClientInfo(), list.ClientCapabilities()
			go func() {
				if _, running := hubclient.Running(s.options.Dir); running {
					_, _ = s.hub(info, capabilities).Connect(context.WithoutCancel(ctx))
				}
			}()
		}
		return next(ctx, method, request)
	}
}

// hub returns the connection. It is made only once the client has said who it is.
func (s *server) hub(info *mcp.Implementation, capabilities *mcp.ClientCapabilities) *hubclient.Client {
	s.connect.Do(func() {
		s.options.Caller.Client = "AI client"
		if info != nil && info.Name != "" {
			s.options.Caller.Client = info.Name
		}
		if canElicit(capabilities) {
			s.options.Caller.Asking = catalog.AskElicit
		}
		s.client = hubclient.New(s.options)
	})
	return s.client
}
