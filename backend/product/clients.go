package product

import (
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/platform/process"
)

func (p *Product) openClients() error {
	program, err := hubclient.LightBuild()
	if err != nil {
		return err
	}
	machine := func() (clients.Machine, error) { return clients.Here(program) }
	p.Clients = clients.New(clients.Options{
		Machine: machine, Dir: p.dir, DB: p.db, Bus: p.Bus, Keys: p.Keys,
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
