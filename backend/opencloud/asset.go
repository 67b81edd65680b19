package opencloud

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// The values of an asset's ModerationState and State.
const (
	Reviewing = "Reviewing"
	Rejected  = "Rejected"
	Archived  = "Archived"
)

// Asset is what Roblox holds about an asset. Its creator is the true author.
type Asset struct {
	AssetID            string `json:"assetId"`
	DisplayName        string `json:"displayName"`
	Description        string `json:"description"`
	AssetType          string `json:"assetType"`
	RevisionID         string `json:"revisionId"`
	RevisionCreateTime string `json:"revisionCreateTime"`
	CreatorUserID      string `json:"creatorUserId"`
	CreatorGroupID     string `json:"creatorGroupId,omitempty"`
	ModerationState    string `json:"moderationState"`
	State              string `json:"state"`
}

// Creator returns the asset's owner.
func (a Asset) Creator() Creator {
	if a.CreatorGroupID != "" {
		return Creator(Group + ":" + a.CreatorGroupID)
	}
	return Creator(User + ":" + a.CreatorUserID)
}

// SetCreator is the reverse of Creator.
func (a *Asset) SetCreator(creator Creator) {
	if creator.Kind() == Group {
		a.CreatorGroupID = creator.ID()
	} else {
		a.CreatorUserID = creator.ID()
	}
}

// wireAsset is an asset, or one of its versions, as Roblox sends it.
type wireAsset struct {
	Path, DisplayName, Description, AssetType, RevisionCreateTime, State string
	AssetID, RevisionID                                                  ID
	CreationContext                                                      struct{ Creator struct{ UserID, GroupID ID } }
	ModerationResult                                                     struct{ ModerationState string }
}

func (w wireAsset) asset() Asset {
	return Asset{
		AssetID:            cmp.Or(string(w.AssetID), strings.TrimPrefix(w.Path, "assets/")),
		DisplayName:        w.DisplayName,
		Description:        w.Description,
		AssetType:          shortEnum(w.AssetType, "ASSET_TYPE_"),
		RevisionID:         string(w.RevisionID),
		RevisionCreateTime: w.RevisionCreateTime,
		CreatorUserID:      string(w.CreationContext.Creator.UserID),
		CreatorGroupID:     string(w.CreationContext.Creator.GroupID),
		ModerationState:    shortEnum(w.ModerationResult.ModerationState, "MODERATION_STATE_"),
		State:              shortEnum(w.State, "STATE_"),
	}
}

// shortEnum turns ASSET_TYPE_DECAL into Decal. Roblox uses both spellings.
func shortEnum(value, prefix string) string {
	if value != strings.ToUpper(value) {
		return value
	}
	var short strings.Builder
	for word := range strings.FieldsFuncSeq(strings.TrimPrefix(value, prefix), func(r rune) bool { return r == '_' }) {
		short.WriteString(word[:1] + strings.ToLower(word[1:]))
	}
	return short.String()
}

func assetRequest(lane, method, id, rest string) request {
	return request{
		lane: lane, method: method, host: apiHost, write: method != http.MethodGet,
		path: "/assets/v1/assets/" + url.PathEscape(id) + rest,
	}
}

// Get reads an asset.
func (s Session) Get(ctx context.Context, id string) (Asset, error) {
	var wire wireAsset
	err := s.do(ctx, assetRequest("get", http.MethodGet, id, ""), &wire)
	return wire.asset(), err
}

// Archive hides an asset from the site and from games, or brings it back.
func (s Session) Archive(ctx context.Context, id string, restore bool) (Asset, error) {
	verb := ":archive"
	if restore {
		verb = ":restore"
	}
	var wire wireAsset
	err := s.do(ctx, assetRequest(verb, http.MethodPost, id, verb), &wire)
	return wire.asset(), err
}

// Version is one version of an asset's content.
type Version struct {
	Version         string `json:"version"`
	ModerationState string `json:"moderationState"`
}

// Versions is a page of versions, newest first.
type Versions struct {
	Versions      []Version `json:"versions"`
	NextPageToken string    `json:"nextPageToken,omitempty"`
}

func (w wireAsset) version() Version {
	return Version{Version: path.Base(w.Path), ModerationState: w.asset().ModerationState}
}

// Versions lists an asset's versions.
func (s Session) Versions(ctx context.Context, id, pageToken string) (Versions, error) {
	query := url.Values{"maxPageSize": {"50"}}
	if pageToken != "" {
		query.Set("pageToken", pageToken)
	}
	var wire struct {
		AssetVersions []wireAsset
		NextPageToken string
	}
	err := s.do(ctx, assetRequest("versions", http.MethodGet, id, "/versions?"+query.Encode()), &wire)
	page := Versions{Versions: []Version{}, NextPageToken: wire.NextPageToken}
	for _, version := range wire.AssetVersions {
		page.Versions = append(page.Versions, version.version())
	}
	return page, err
}

// Rollback adds a version with the content of an earlier one.
func (s Session) Rollback(ctx context.Context, id, version string) (Version, error) {
	r := assetRequest("rollback", http.MethodPost, id, "/versions:rollback")
	var wire wireAsset
	err := s.do(ctx, r.withJSON(map[string]string{"assetVersion": "assets/" + id + "/versions/" + version}), &wire)
	return wire.version(), err
}

// Quota is how many assets of one type a user may still upload.
type Quota struct {
	AssetType string `json:"assetType"`
	Usage     int    `json:"usage"`
	Capacity  int    `json:"capacity"`
	Period    string `json:"period"`
	ResetTime string `json:"usageResetTime"`
}

// Quotas lists a user's upload quotas.
func (s Session) Quotas(ctx context.Context, userID string) ([]Quota, error) {
	wire := struct{ AssetQuotas []Quota }{[]Quota{}}
	r := request{lane: "quota", method: http.MethodGet, host: apiHost, path: "/cloud/v2/users/" + url.PathEscape(userID) + "/asset-quotas"}
	err := s.do(ctx, r, &wire)
	for i, quota := range wire.AssetQuotas {
		wire.AssetQuotas[i].AssetType = shortEnum(quota.AssetType, "ASSET_TYPE_")
		wire.AssetQuotas[i].Period = strings.ToLower(quota.Period)
	}
	return wire.AssetQuotas, err
}
