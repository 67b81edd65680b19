package gate

import (
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/settings"
)

const grantsTopic = "grants"

// Grant lets one client write and run code in one place. It names the Studio's id,
// which no later Studio has, so it ends when that Studio closes.
type Grant struct {
	ID      string       `json:"id"`
	Client  string       `json:"client"`
	Place   place.Studio `json:"place"`
	GivenAt time.Time    `json:"givenAt"`
}

func grantID(caller catalog.Caller, studio place.Studio) string {
	return studio.StudioID + "|" + studio.Key() + "|" + caller.Client
}

func (g *Gate) granted(caller catalog.Caller, request Request) bool {
	if !request.grantable() {
		return false
	}
	found, err := g.grants.Has(grantID(caller, *request.Place))
	return err == nil && found
}

func (g *Gate) remember(choice Choice, caller catalog.Caller, requests []Request) error {
	switch choice {
	case AllowAlways:
		return g.settings.Change(func(values *settings.Values) {
			for _, request := range requests {
				values.Tools[request.Tool] = settings.Allow
			}
		})
	case AllowHere:
		defer g.bus.Publish(grantsTopic, nil)
		for _, request := range requests {
			id := grantID(caller, *request.Place)
			if err := g.grants.Put(id, Grant{ID: id, Client: caller.Client, Place: *request.Place, GivenAt: time.Now()}); err != nil {
				return err
			}
		}
	case Allow, Deny:
	}
	return nil
}
