package opencloud

import (
	"context"
	"net/http"
	"net/url"

	"studio-sidecar/backend/problem"
)

// lookUp reads from a service that needs no key, and sends none.
func (c *Client) lookUp(ctx context.Context, host, path string, into any) error {
	return c.With(Key{}).do(ctx, request{lane: host, method: http.MethodGet, host: host, path: path, public: true}, into)
}

// Universe returns the id of the universe that a place belongs to.
func (c *Client) Universe(ctx context.Context, placeID string) (string, error) {
	var wire struct{ UniverseID ID }
	if err := c.lookUp(ctx, apiHost, "/universes/v1/places/"+url.PathEscape(placeID)+"/universe", &wire); err != nil {
		return "", err
	}
	if wire.UniverseID == "" {
		return "", problem.Refuse("unknown_place", "Roblox knows no place with the id %s.", placeID).
			WithFix("Use the number in roblox.com/games/<id>, not the universe's id.")
	}
	return string(wire.UniverseID), nil
}

// NamedCreator is a creator as the person knows it.
type NamedCreator struct {
	Creator Creator `json:"creator"`
	Name    string  `json:"name"`
}

// CreatorName returns a user's or a group's name.
func (c *Client) CreatorName(ctx context.Context, creator Creator) (string, error) {
	var wire struct{ Name string }
	err := c.lookUp(ctx, creator.Kind()+"s.roblox.com", "/v1/"+creator.Kind()+"s/"+url.PathEscape(creator.ID()), &wire)
	if problem.Has(err, CodeNotFound) || problem.Has(err, CodeRefused) {
		return "", problem.Refuse("bad_creator", "Roblox knows no %s with the id %s.", creator.Kind(), creator.ID()).
			WithFix("Check the id, and whether it is a user's or a group's.")
	}
	return wire.Name, err
}

// GroupsOf lists the groups that a user is in.
func (c *Client) GroupsOf(ctx context.Context, userID string) ([]NamedCreator, error) {
	var wire struct {
		Data []struct {
			Group struct {
				ID   ID
				Name string
			}
		}
	}
	err := c.lookUp(ctx, "groups.roblox.com", "/v1/users/"+url.PathEscape(userID)+"/groups/roles", &wire)
	var groups []NamedCreator
	for _, membership := range wire.Data {
		groups = append(groups, NamedCreator{Creator(Group + ":" + membership.Group.ID), membership.Group.Name})
	}
	return groups, err
}
