package product

import (
	"context"
	"os"

	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/opencloud"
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
	p.Opening = &opening.Service{Link: p.Link, Inventory: p.Inventory, Settings: p.Settings, Recent: recent, Universe: universe}
	p.Cleanup = &cleanup.Service{Link: p.Link, Inventory: p.Inventory, Settings: p.Settings, Activity: p.Activity, Bus: p.Bus}
	p.Selftest = &selftest.Service{Link: p.Link, Inventory: p.Inventory}
	p.Doctor = &doctor.Service{
		Link: p.Link, Inventory: p.Inventory, Redact: p.Activity.Redact, LogFile: p.dir.Path("hub.log"),
		Checks: []doctor.Check{
			doctor.CheckProjects(p.Overview),
			doctor.CheckClients(p.Clients),
		},
	}
	p.Link.OnList, p.Link.WhyNone = recent.Note, p.Doctor.WhyNone
	return nil
}

func universe(ctx context.Context, placeID string) (string, error) {
	cloud, err := opencloud.New(os.Getenv(opencloud.StandInVariable))
	if err != nil {
		return "", err
	}
	return cloud.Universe(ctx, placeID)
}
