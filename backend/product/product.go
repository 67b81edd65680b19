// Package product wires the services together.
package product

import (
	"context"
	"errors"
	"slices"
	"sync"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
)

// runner is a service with background work. Run returns when ctx ends.
type runner interface{ Run(ctx context.Context) }

// worker is a service that can keep an idle hub from exiting.
type worker interface{ Busy() bool }

// Product is a hub's whole state.
type Product struct {
	Bus         *events.Bus
	Connections *connections.Registry
	Services

	dir statedir.Dir
	db  *store.DB
}

// Catalog describes every operation. Its handlers cannot be run: calls go to the hub.
func Catalog() catalog.Catalog { return catalog.Collect(Services{}.list()...) }

// Open loads the state folder. The caller holds its lock.
func Open(dir statedir.Dir) (_ *Product, err error) {
	p := &Product{Bus: &events.Bus{}, dir: dir}
	p.Connections = connections.NewRegistry(p.Bus)
	if p.db, err = store.Open(dir.Path("state.db")); err != nil {
		return nil, err
	}
	if p.Activity, err = activity.Open(dir, p.Bus); err != nil {
		return nil, errors.Join(err, p.db.Close())
	}
	if err := p.openServices(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	if err := p.openDispatch(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Run does the services' background work until ctx ends.
func (p *Product) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, service := range p.list() {
		if background, ok := service.(runner); ok {
			running.Go(func() { background.Run(ctx) })
		}
	}
	running.Wait()
}

// Busy reports whether any service has work in hand.
func (p *Product) Busy() bool {
	return slices.ContainsFunc(p.list(), func(service catalog.Service) bool {
		working, ok := service.(worker)
		return ok && working.Busy()
	})
}

// Close releases the state folder's files.
func (p *Product) Close() error { return errors.Join(p.Activity.Close(), p.db.Close()) }
