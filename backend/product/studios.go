package product

import (
	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/opening"
	"studio-sidecar/backend/selftest"
)

// openStudios wires what looks after Studios and stubs. It comes last, because the doctor examines everything else.
func (p *Product) openStudios() error {
	recent, err := opening.OpenRecent(p.db, p.Bus)
	if err != nil {
		return err
	}
	p.Inventory = &inventory.Service{Link: p.Link, Bus: p.Bus, Connections: p.Connections}
	p.Opening = &opening.Service{Link: p.Link, Inventory: p.Inventory, Settings: p.Settings, Recent: recent, Universe: p.Cloud.Universe}
	p.Cleanup = &cleanup.Service{Link: p.Link, Inventory: p.Inventory, Settings: p.Settings, Activity: p.Activity, Bus: p.Bus}
	p.Selftest = &selftest.Service{Link: p.Link, Inventory: p.Inventory}
	p.Doctor = &doctor.Service{Settings: p.Settings,
		Link: p.Link, Inventory: p.Inventory, Redact: p.Activity.Redact, LogFile: p.dir.Path("hub.log"),
		Checks: []doctor.Check{
			doctor.CheckProjects(p.Overview),
			doctor.CheckKey(p.Keys),
			doctor.CheckClients(p.Clients),
		},
	}
	p.Link.OnList, p.Link.WhyNone = recent.Note, p.Doctor.WhyNone
	return nil
}
