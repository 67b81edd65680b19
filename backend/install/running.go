package install

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"studio-sidecar/platform/process"
)

// DefaultPort is where the first StudioMCP listens, and so becomes the broker.
const DefaultPort = 13469

const portVariable = "STUDIO_SIDECAR_BROKER_PORT"

// BrokerPort is where this hub's Studios and stubs meet.
func BrokerPort() int { return parsePort(os.Getenv(portVariable)) }

func parsePort(text string) int {
	port, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
	if err != nil || port == 0 {
		return DefaultPort
	}
	return int(port)
}

// Running lists the Studio and StudioMCP processes, oldest first. It leaves out those that were
// started for another broker port, which belong to a second set-up on this computer.
func Running(ctx context.Context) (studios, stubs []process.Info, err error) {
	return RunningBy(ctx, new(process.Lister))
}

// RunningBy is Running for a caller that looks again and again.
func RunningBy(ctx context.Context, lister *process.Lister) (studios, stubs []process.Info, err error) {
	found, err := lister.List(ctx, func(name string) bool { return IsStudio(name) || IsStub(name) })
	slices.SortStableFunc(found, func(a, b process.Info) int { return a.StartedAt.Compare(b.StartedAt) })
	for _, p := range found {
		switch port := process.Getenv(ctx, p.PID, portVariable); {
		case port != "" && parsePort(port) != BrokerPort():
		case port == "" && !process.Running(ctx, p): // It exited, and took its variables along.
		case IsStub(p.Name):
			stubs = append(stubs, p)
		default:
			studios = append(studios, p)
		}
	}
	return studios, stubs, err
}
