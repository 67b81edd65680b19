package product

import (
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/status"
)

// Services is everything that offers operations.
type Services struct {
	Settings   *settings.Service
	Gate       *gate.Gate
	Clients    *clients.Service
	Dispatcher *dispatch.Dispatcher
	Status     *status.Service
}

// list is in the order of the tool list.
func (s Services) list() []catalog.Service {
	return []catalog.Service{
		s.Status,
		s.Dispatcher,
		s.Settings,
		s.Gate,
		s.Clients,
	}
}

func (p *Product) openServices() (err error) {
	if p.Settings, err = settings.Open(p.db, p.Bus); err != nil {
		return err
	}
	if err := p.openClients(); err != nil {
		return err
	}
	p.Gate = gate.New(p.db, p.Settings, p.Connections, p.Bus)
	p.Status = &status.Service{Settings: p.Settings}
	return nil
}
