package process

import (
	"context"
	"fmt"
	"slices"

	"github.com/shirou/gopsutil/v4/net"
)

// PortUsers says who uses one TCP port on this computer.
type PortUsers struct {
	// Listening is true even when the system does not say who listens.
	Listening bool
	Listeners []int
	// Callers hold an open connection to the port.
	Callers []int
}

// UsersOfPort reads the system's table of connections. It connects to nothing.
func UsersOfPort(ctx context.Context, port int) (PortUsers, error) {
	connections, err := net.ConnectionsWithContext(ctx, "tcp")
	if err != nil {
		return PortUsers{}, fmt.Errorf("list TCP connections: %w", err)
	}
	return usersAmong(connections, uint32(port)), nil
}

func usersAmong(connections []net.ConnectionStat, port uint32) PortUsers {
	var users PortUsers
	for _, c := range connections {
		switch {
		case c.Status == "LISTEN" && c.Laddr.Port == port && coversLoopback(c.Laddr.IP):
			users.Listening = true
			users.Listeners = addKnown(users.Listeners, c.Pid)
		case c.Status == "ESTABLISHED" && c.Raddr.Port == port && coversLoopback(c.Raddr.IP):
			users.Callers = addKnown(users.Callers, c.Pid)
		}
	}
	return users
}

// coversLoopback accepts 127.0.0.1 and the wildcards, as each system spells them.
func coversLoopback(ip string) bool {
	return slices.Contains([]string{"127.0.0.1", "::ffff:127.0.0.1", "0.0.0.0", "::", "*"}, ip)
}

func addKnown(pids []int, pid int32) []int {
	if pid <= 0 || slices.Contains(pids, int(pid)) {
		return pids
	}
	return append(pids, int(pid))
}
