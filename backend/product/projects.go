package product

import (
	"studio-sidecar/backend/files"
	"studio-sidecar/backend/overview"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojoserve"
	"studio-sidecar/backend/rojosync"
	"studio-sidecar/backend/validation"
)

// ProjectServices are those that work on project folders.
type ProjectServices struct {
	Projects   *projects.Service
	Rojo       *rojoserve.Service
	Sync       *rojosync.Service
	Validation *validation.Service
	Files      *files.Service
	Overview   *overview.Service
}

func (p *Product) openProjects() (err error) {
	if p.Projects, err = projects.Open(p.db, p.Bus); err != nil {
		return err
	}
	if p.Rojo, err = rojoserve.Open(p.db, p.dir, p.Projects, p.Bus); err != nil {
		return err
	}
	points, err := files.OpenPoints(p.db)
	if err != nil {
		return err
	}
	p.Sync = &rojosync.Service{Mirror: p.Mirror, Projects: p.Projects, Servers: p.Rojo}
	p.Validation = validation.New(p.db, p.Projects, p.Bus)
	p.Files = &files.Service{Projects: p.Projects, Swapper: p.Swapper, Points: points, Sync: p.Sync, Validation: p.Validation, Bus: p.Bus}
	p.Overview = &overview.Service{Projects: p.Projects, Servers: p.Rojo, Validation: p.Validation, Points: points}
	return nil
}
