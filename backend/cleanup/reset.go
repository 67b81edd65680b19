package cleanup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/process"
)

// ResetInput may name the broker that the person was shown, so that no other is ended.
type ResetInput struct {
	BrokerPID int `json:"brokerPid,omitempty"`
}

// Reset is what became of the broker.
type Reset struct {
	EndedPID  int `json:"endedPid"`
	BrokerPID int `json:"brokerPid,omitempty"`
	// Attached is how many Studios have found the new broker.
	Attached int `json:"attached"`
}

func (s *Service) planReset(ctx context.Context, _ *catalog.Call, in ResetInput) (catalog.Plan[Reset], error) {
	broker, err := s.findBroker(ctx, in.BrokerPID)
	return catalog.Plan[Reset]{
		Preview: catalog.Preview{
			Summary: "Reset StudioMCP's broker",
			Facts: []catalog.Fact{
				{Label: "Process", Value: fmt.Sprint(broker.PID)},
				{Label: "Client", Value: broker.Owner()},
			},
			Warning: "Every Studio and client is cut off for a few seconds, and calls under way are lost. The client that started it may need a restart.",
		},
		Run: func(ctx context.Context) (Reset, error) { return s.reset(ctx, broker) },
	}, err
}

func (s *Service) findBroker(ctx context.Context, expected int) (inventory.Stub, error) {
	overview, err := s.Inventory.Glance(ctx)
	i := slices.IndexFunc(overview.MCPProcesses, func(stub inventory.Stub) bool { return stub.Role == inventory.RoleBroker })
	switch {
	case err != nil:
	case overview.PortOwner != nil:
		err = problem.Refuse("port_taken", "Port %d is held by %s (process %d), which is not StudioMCP.", overview.BrokerPort, overview.PortOwner.Name, overview.PortOwner.PID).
			WithFix("Quit that program yourself.")
	case i < 0:
		err = problem.Refuse("broker_unknown", "No StudioMCP process can be seen to hold port %d.", overview.BrokerPort).
			WithFix("Quit the AI clients that use Studio, which ends their StudioMCP processes.")
	case expected != 0 && expected != overview.BrokerPID:
		err = problem.Refuse("broker_moved", "Process %d is no longer the broker, so nothing was ended.", expected).
			WithFix("See whether Studio connects now.")
	default:
		return overview.MCPProcesses[i], nil
	}
	return inventory.Stub{}, err
}

func (s *Service) reset(ctx context.Context, broker inventory.Stub) (Reset, error) {
	defer s.Bus.Publish(inventory.Topic, nil)
	if _, err := s.findBroker(ctx, broker.PID); err != nil {
		return Reset{}, err
	}
	// Ours goes first, so that its successor takes the port at once and not some other leftover seconds later.
	s.Link.Restart()
	if err := process.End(ctx, broker.Process()); err != nil && !errors.Is(err, process.ErrGone) {
		return Reset{}, problem.New("not_ended", "Process %d could not be ended: %v.", broker.PID, err).WithFix("End it in Task Manager or Activity Monitor.")
	}
	// If none starts, the overview has no broker and the doctor says why.
	_ = s.Link.Start(ctx)
	overview, err := s.Inventory.Look(ctx)
	return Reset{EndedPID: broker.PID, BrokerPID: overview.BrokerPID, Attached: len(overview.Places())}, err
}
