package product

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/process"
)

func (p *Product) openClients() error {
	program, err := hubclient.LightBuild()
	if err != nil {
		return err
	}
	machine := func() (clients.Machine, error) { return clients.Here(program) }
	p.Clients = clients.New(clients.Options{
		Machine: machine, Dir: p.dir, DB: p.db, Bus: p.Bus, Keys: noKeychain{},
		Callers: p.callers, Processes: process.List, Handshake: clients.Handshake,
	})
	return nil
}

func (p *Product) callers() (callers []catalog.Caller) {
	for _, connection := range p.Connections.List() {
		callers = append(callers, connection.Caller)
	}
	return callers
}

type noKeychain struct{}

func (noKeychain) Stored(context.Context) (string, error) {
	return "", problem.New("no_keychain", "There is no keychain.")
}

func (noKeychain) Store(context.Context, string) error {
	return problem.New("no_keychain", "There is no keychain.")
}
