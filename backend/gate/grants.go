package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

// GrantsTopic announces that a grant was given or has ended.
const GrantsTopic = "grants"

// Grant lets one client write and run code in one place. It names the Studio's id,
// which no later Studio has, so it ends when that Studio closes.
type Grant struct {
	ID      string       `json:"id"`
	Client  string       `json:"client"`
	Place   place.Studio `json:"place"`
	GivenAt time.Time    `json:"givenAt"`
}

// Grants are the standing grants, oldest first.
type Grants struct {
	Grants []Grant `json:"grants"`
}

// RevokeInput names a grant.
type RevokeInput struct {
	ID string `json:"id"`
}

// grantID is short enough to type.
func grantID(client string, studio place.Studio) string {
	sum := sha256.Sum256([]byte(studio.StudioID + "\x00" + studio.Key() + "\x00" + client))
	return hex.EncodeToString(sum[:8])
}

func (g *Gate) granted(caller catalog.Caller, studio place.Studio) bool {
	found, err := g.grants.Has(grantID(caller.Client, studio))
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
		defer g.bus.Publish(GrantsTopic, nil)
		for _, request := range requests {
			if g.granted(caller, *request.Place) {
				continue
			}
			id := grantID(caller.Client, *request.Place)
			if err := g.grants.Put(id, Grant{ID: id, Client: caller.Client, Place: *request.Place, GivenAt: time.Now()}); err != nil {
				return err
			}
		}
	case Allow, Deny:
	}
	return nil
}

// listGrants also forgets those whose Studio has closed. They could match no call any more.
func (g *Gate) listGrants(ctx context.Context, _ *catalog.Call, _ catalog.None) (Grants, error) {
	stored, err := g.grants.All("")
	if err != nil || len(stored) == 0 {
		return Grants{stored}, err
	}
	open, unknown := g.OpenStudios(ctx)
	standing := []Grant{}
	for _, grant := range stored {
		stands := unknown != nil || slices.ContainsFunc(open, func(studio place.Studio) bool {
			return studio.StudioID == grant.Place.StudioID && (studio.Unavailable != "" || studio.Key() == grant.Place.Key())
		})
		if stands {
			standing = append(standing, grant)
		} else if err := g.grants.Delete(grant.ID); err != nil {
			return Grants{}, err
		}
	}
	slices.SortFunc(standing, func(a, b Grant) int { return a.GivenAt.Compare(b.GivenAt) })
	return Grants{standing}, nil
}

func (g *Gate) planRevoke(_ context.Context, _ *catalog.Call, in RevokeInput) (plan catalog.Plan[catalog.None], err error) {
	grant, found, err := g.grants.Get(in.ID)
	if err == nil && !found {
		err = problem.Refuse("no_such_grant", "There is no grant %q. It may have ended already.", in.ID)
	}
	plan.Preview.Summary = "End the grant of " + grant.Client + " in " + grant.Place.Label()
	plan.Run = func(context.Context) (catalog.None, error) {
		defer g.bus.Publish(GrantsTopic, nil)
		return catalog.None{}, g.grants.Delete(in.ID)
	}
	return plan, err
}
