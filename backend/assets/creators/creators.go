// Package creators works out which user or group an upload is for.
package creators

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

const (
	userVariable  = "ROBLOX_CREATOR_USER_ID"
	groupVariable = "ROBLOX_CREATOR_GROUP_ID"
	// nameLimit bounds look-ups that only make a list easier to read.
	nameLimit = 3 * time.Second
)

// Directory knows creators' names, and which one the person chose for each folder.
type Directory struct {
	cloud    *opencloud.Client
	keys     *apikey.Service
	names    store.Table[opencloud.NamedCreator]
	byFolder store.Table[opencloud.Creator]
}

// New returns the directory in a database.
func New(db *store.DB, cloud *opencloud.Client, keys *apikey.Service) *Directory {
	return &Directory{
		cloud: cloud, keys: keys,
		names:    store.NewTable[opencloud.NamedCreator](db, "creators"),
		byFolder: store.NewTable[opencloud.Creator](db, "creators.folders"),
	}
}

// Choice is a creator as a tool's arguments name it.
type Choice struct {
	CreatorUserID  string `json:"creatorUserId,omitempty" jsonschema:"Default: the configured creator"`
	CreatorGroupID string `json:"creatorGroupId,omitempty"`
}

// Creator is blank when neither is given.
func (c Choice) Creator() (opencloud.Creator, error) {
	user, group := strings.TrimSpace(c.CreatorUserID), strings.TrimSpace(c.CreatorGroupID)
	switch {
	case user != "" && group != "":
		return "", problem.Refuse("bad_creator", "Both a user and a group were given, and an asset has one creator.").WithFix("Give one of them.")
	case group != "":
		return opencloud.ParseCreator(group, opencloud.Group)
	case user != "":
		return opencloud.ParseCreator(user, opencloud.User)
	default:
		return "", nil
	}
}

// InEnvironment returns the creator in the caller's variables, if any. A group is the more specific, so it wins.
func InEnvironment(caller catalog.Caller) (opencloud.Creator, error) {
	variable, choice := groupVariable, Choice{CreatorGroupID: caller.Env[groupVariable]}
	if strings.TrimSpace(choice.CreatorGroupID) == "" {
		variable, choice = userVariable, Choice{CreatorUserID: caller.Env[userVariable]}
	}
	creator, err := choice.Creator()
	if err != nil {
		return "", problem.From(err).WithFix("Correct %s.", variable)
	}
	return creator, nil
}

// For returns the creator for files in a folder. Unless it was chosen for them, it is a guess:
// that of the nearest folder above, or the key's owner.
func (d *Directory) For(ctx context.Context, caller catalog.Caller, folder string) (creator opencloud.Creator, chosen bool, err error) {
	if creator, err := InEnvironment(caller); creator != "" || err != nil {
		return creator, true, err
	}
	for dir, last := folder, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if creator, found, err := d.byFolder.Get(dir); found || err != nil {
			return creator, dir == folder, err
		}
	}
	creator, err = d.Owner(ctx, caller)
	return creator, false, err
}

// Owner returns the user whose key the caller uses.
func (d *Directory) Owner(ctx context.Context, caller catalog.Caller) (opencloud.Creator, error) {
	key, err := d.keys.For(ctx, caller)
	if err != nil {
		return "", err
	}
	return d.keys.Owner(ctx, key)
}

// Remember keeps the person's choice for each folder.
func (d *Directory) Remember(byFolder map[string]opencloud.Creator) error {
	for folder, creator := range byFolder {
		if err := d.byFolder.Put(folder, creator); err != nil {
			return err
		}
	}
	return nil
}

// Add looks a creator up on Roblox, and lists it from then on.
func (d *Directory) Add(ctx context.Context, creator opencloud.Creator) (opencloud.NamedCreator, error) {
	name, err := d.cloud.CreatorName(ctx, creator)
	if err != nil {
		return opencloud.NamedCreator{}, err
	}
	named := opencloud.NamedCreator{Creator: creator, Name: cmp.Or(name, creator.Label())}
	return named, d.names.Put(string(creator), named)
}

// Named gives a creator its name, or its id when the name cannot be had.
func (d *Directory) Named(ctx context.Context, creator opencloud.Creator) opencloud.NamedCreator {
	if named, found, _ := d.names.Get(string(creator)); found {
		return named
	}
	ctx, cancel := context.WithTimeout(ctx, nameLimit)
	defer cancel()
	if named, err := d.Add(ctx, creator); err == nil {
		return named
	}
	return opencloud.NamedCreator{Creator: creator, Name: creator.Label()}
}

// Describe names a creator for a card: "Name (group 12)".
func (d *Directory) Describe(ctx context.Context, creator opencloud.Creator) string {
	if name := d.Named(ctx, creator).Name; name != creator.Label() {
		return name + " (" + creator.Label() + ")"
	}
	return creator.Label()
}

// List returns the key's owner, the creators used or added before, and the owner's groups, in that order.
func (d *Directory) List(ctx context.Context, caller catalog.Caller) ([]opencloud.NamedCreator, error) {
	all, err := d.names.All("")
	owner, ownerErr := d.Owner(ctx, caller)
	if err != nil || ownerErr != nil {
		return all, err
	}
	all = slices.Insert(all, 0, d.Named(ctx, owner))
	ctx, cancel := context.WithTimeout(ctx, nameLimit)
	defer cancel()
	// Without the list, a group can still be added by its link.
	groups, _ := d.cloud.GroupsOf(ctx, owner.ID())
	seen := map[opencloud.Creator]bool{}
	return slices.DeleteFunc(append(all, groups...), func(named opencloud.NamedCreator) bool {
		defer func() { seen[named.Creator] = true }()
		return seen[named.Creator]
	}), nil
}
