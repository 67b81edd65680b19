package product

import (
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/tools"
)

// openDispatch comes last, because it collects every service's operations.
func (p *Product) openDispatch() {
	p.Tools = &tools.Service{Gate: p.Gate}
	p.Dispatcher = &dispatch.Dispatcher{Tools: p.Tools, Resolver: p.Link, Bind: p.Projects.Bind, Gate: p.Gate, Activity: p.Activity}
	p.Tools.Own = catalog.Collect(p.list()...)
	p.Gate.OpenStudios = p.Link.List
	p.Settings.IsTool = p.Tools.IsTool
}
