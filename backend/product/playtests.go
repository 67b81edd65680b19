package product

import (
	"studio-sidecar/backend/capture"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/playtest"
)

// PlaytestServices are those that watch and run the game.
type PlaytestServices struct {
	Console   *console.Service
	Capture   *capture.Service
	Playtests *playtest.Service
}

func (p *Product) openPlaytests() {
	p.Console = &console.Service{Mirror: p.Mirror, Projects: p.Projects}
	p.Capture = &capture.Service{Link: p.Link, Results: p.Results}
	p.Playtests = &playtest.Service{
		Mirror: p.Mirror, Console: p.Console, Projects: p.Projects, Leases: p.Leases,
		Runs: playtest.NewRuns(p.db, p.dir, p.Bus), RequireSync: p.Sync.Require,
	}
	p.Selftest.More = append(p.Selftest.More, playtest.Assumptions(p.Capture)...)
}
