package product

import (
	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/edit"
	"studio-sidecar/backend/extract"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/lease"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/mutate"
	"studio-sidecar/backend/notes"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/opening"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/backend/reference"
	"studio-sidecar/backend/restore"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/scripts"
	"studio-sidecar/backend/selftest"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/skills"
	"studio-sidecar/backend/status"
	"studio-sidecar/backend/studio"
	"studio-sidecar/backend/tools"
)

// Services is everything that offers operations.
type Services struct {
	Settings   *settings.Service
	Gate       *gate.Gate
	Cloud      *opencloud.Client
	Keys       *apikey.Service
	Assets     *assets.Service
	Clients    *clients.Service
	Dispatcher *dispatch.Dispatcher
	Tools      *tools.Service
	Notes      *notes.Service
	Skills     *skills.Service
	Activity   *activity.Log
	Leases     *lease.Playtests
	Status     *status.Service
	Link       *studio.Link
	Inventory  *inventory.Service
	Opening    *opening.Service
	Cleanup    *cleanup.Service
	Doctor     *doctor.Service
	Selftest   *selftest.Service
	Mirror     *mirror.Mirror
	Swapper    *fileswap.Swapper
	Results    *results.Service
	Luau       *rawluau.Service
	Extract    *extract.Service
	Inspect    *inspect.Service
	Scripts    *scripts.Service
	ProjectServices
	PlaytestServices
	History   *history.History
	Edit      *edit.Service
	Mutate    *mutate.Service
	Restore   *restore.Service
	Reference *reference.Service
}

// list is in the order of the tool list.
func (s Services) list() []catalog.Service {
	return []catalog.Service{
		s.Status,
		s.Inventory,
		s.Opening,
		s.Cleanup,
		s.Doctor,
		s.Selftest,
		s.Link,
		s.Luau,
		s.Extract,
		s.Inspect,
		s.Scripts,
		s.Edit,
		s.Mutate,
		s.Restore,
		s.Console, s.Capture, s.Playtests,
		s.Reference,
		s.Assets,
		s.Results,
		s.Notes,
		s.Skills,
		s.Activity,
		s.Tools,
		s.Dispatcher,
		s.Settings,
		s.Gate,
		s.Projects, s.Overview, s.Files, s.Sync, s.Rojo, s.Validation,
		s.Clients,
		s.Keys,
	}
}

func (p *Product) openServices() (err error) {
	if p.Settings, err = settings.Open(p.db, p.Bus); err != nil {
		return err
	}
	if p.Settings.Login, err = p.loginCommand(); err != nil {
		return err
	}
	if err := p.openAssets(); err != nil {
		return err
	}
	if err := p.openClients(); err != nil {
		return err
	}
	p.Gate = gate.New(p.db, p.Settings, p.Connections, p.Bus)
	p.Leases = &lease.Playtests{Connections: p.Connections}
	p.Reference = &reference.Service{Cloud: p.Cloud, Dir: p.dir}
	p.Status = &status.Service{Settings: p.Settings, Keys: p.Keys, Cloud: p.Cloud}
	if err := p.openPlaces(); err != nil {
		return err
	}
	if err := p.openStudios(); err != nil {
		return err
	}
	p.openPlaytests()
	return nil
}

func (p *Product) openPlaces() (err error) {
	if p.Swapper, err = fileswap.Open(p.db); err != nil {
		return err
	}
	p.Link = studio.NewLink(p.Settings)
	p.Mirror = &mirror.Mirror{Store: mirror.NewStore(p.db), Link: p.Link}
	if err := p.openProjects(); err != nil {
		return err
	}
	p.Results = &results.Service{Dir: p.dir}
	p.Inspect = &inspect.Service{Projects: p.Projects, Mirror: p.Mirror, Link: p.Link}
	p.Scripts = &scripts.Service{Projects: p.Projects, Mirror: p.Mirror, Inspect: p.Inspect}
	if p.History, err = history.Open(p.dir, p.Bus, p.Mirror); err != nil {
		return err
	}
	p.History.Settings = p.Settings
	p.Edit = &edit.Service{History: p.History, Files: p.Files}
	p.Mutate = &mutate.Service{History: p.History, Projects: p.Projects}
	p.Restore = &restore.Service{History: p.History, Files: p.Files}
	p.Luau = &rawluau.Service{Mirror: p.Mirror, History: p.History, Results: p.Results, Projects: p.Projects}
	p.Extract = &extract.Service{Mirror: p.Mirror, Swapper: p.Swapper, State: p.dir}
	return nil
}
