package product

import (
	"studio-sidecar/backend/builtin"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/notes"
	"studio-sidecar/backend/skills"
	"studio-sidecar/backend/store"
	"studio-sidecar/backend/tools"
)

// openDispatch comes last, because it collects every service's operations.
func (p *Product) openDispatch() error {
	studioTools, err := builtin.Open(builtin.Options{
		DB: p.db, Bus: p.Bus, Settings: p.Settings, Mirror: p.Mirror, History: p.History, Projects: p.Projects, Leases: p.Leases,
	})
	if err != nil {
		return err
	}
	p.Skills = &skills.Service{State: p.dir}
	p.Notes = &notes.Service{Gate: p.Gate, Connections: p.Connections, Bus: p.Bus, Table: store.NewTable[notes.Note](p.db, "notes")}
	p.Link.Notes = p.Notes.Untold
	p.Tools = &tools.Service{Studio: studioTools, Gate: p.Gate}
	p.Dispatcher = &dispatch.Dispatcher{Tools: p.Tools, Resolver: p.Link, Bind: p.Projects.Bind, Gate: p.Gate, Activity: p.Activity, Results: p.Results}
	p.Dispatcher.Explain = p.Playtests.NameHolder
	p.Tools.Own = catalog.Collect(p.list()...)
	p.Gate.OpenStudios = p.Link.List
	p.Settings.IsTool = p.Tools.IsTool
	return nil
}
