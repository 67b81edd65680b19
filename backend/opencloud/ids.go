package opencloud

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"studio-sidecar/backend/problem"
)

// ID is a Roblox id or revision in a reply, where it may be a string or a number.
type ID string

// UnmarshalJSON accepts both.
func (id *ID) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*id = ID(strings.Trim(string(data), `"`))
	}
	return nil
}

func unquote(text string) string { return strings.Trim(text, " \t\r\n\u00a0\"'") }

func positive(digits string) (string, bool) {
	number, err := strconv.ParseUint(digits, 10, 63)
	return strconv.FormatUint(number, 10), err == nil && number > 0
}

// segmentAfter returns the part of a link's path that follows one of the names.
func segmentAfter(text string, names ...string) string {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "#", "?"), "?")
	for _, name := range names {
		if _, rest, found := strings.Cut(text, "/"+name+"/"); found {
			segment, _, _ := strings.Cut(rest, "/")
			return segment
		}
	}
	return ""
}

// ParseAssetID reads an id as people paste it: digits, rbxassetid://, or a link to the asset.
func ParseAssetID(text string) (string, error) {
	pasted := strings.ToLower(unquote(text))
	var inQuery string
	if link, err := url.Parse(pasted); err == nil {
		inQuery = link.Query().Get("id")
	}
	inPath := segmentAfter(pasted, "asset", "library", "catalog", "store")
	id, ok := positive(cmp.Or(inPath, inQuery, strings.TrimPrefix(pasted, "rbxassetid://")))
	if !ok {
		return "", problem.Refuse("bad_id", "%q is not an asset id or a link to an asset.", text).
			WithFix("Give the digits, as in rbxassetid://<id>.")
	}
	return id, nil
}

// Creator is the owner of an asset: "user:<id>" or "group:<id>".
type Creator string

// The kinds of creator.
const (
	User  = "user"
	Group = "group"
)

// ParseCreator reads "user:<id>", "group:<id>", a link to a profile or a group, or bare digits of the given kind.
// A kind that is not blank must agree with the text.
func ParseCreator(text, kind string) (Creator, error) {
	pasted := strings.ToLower(unquote(text))
	found, digits, _ := strings.Cut(pasted, ":")
	if id := segmentAfter(pasted, "users"); id != "" {
		found, digits = User, id
	} else if id := segmentAfter(pasted, "groups", "communities"); id != "" {
		found, digits = Group, id
	} else if digits == "" {
		found, digits = kind, pasted
	}
	id, ok := positive(strings.TrimSpace(digits))
	switch {
	case ok && found == "":
		return "", problem.Refuse("bad_creator", "%s could be a user or a group.", id).WithFix("Write user:%s or group:%s, or paste a link.", id, id)
	case !ok || (found != User && found != Group):
		return "", problem.Refuse("bad_creator", "%q is not a user or group id, or a link to one.", text).
			WithFix("Give the digits, as in roblox.com/users/<id> or roblox.com/communities/<id>.")
	case kind != "" && found != kind:
		return "", problem.Refuse("bad_creator", "%q names a %s, but a %s was expected.", text, found, kind).WithFix("Give it as the %s.", found)
	}
	return Creator(found + ":" + id), nil
}

// Kind is User or Group.
func (c Creator) Kind() string {
	kind, _, _ := strings.Cut(string(c), ":")
	return kind
}

// ID is the user's or the group's id.
func (c Creator) ID() string {
	_, id, _ := strings.Cut(string(c), ":")
	return id
}

// Label stands in for the name where that is not known.
func (c Creator) Label() string { return c.Kind() + " " + c.ID() }
