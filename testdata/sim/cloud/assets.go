package cloud

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

type asset struct {
	id, kind          string
	name, description string
	creator           map[string]string
	archived          bool
	versions          []*version
	// polled is set once a finished operation has named this asset to a caller.
	polled bool
}

type version struct {
	content  []byte
	made     time.Time
	reviewed time.Time
	rejected bool
}

func (a *asset) latest() *version { return a.versions[len(a.versions)-1] }

func (s *Server) addVersion(a *asset, content []byte) {
	now := time.Now()
	a.versions = append(a.versions, &version{
		content:  content,
		made:     now,
		reviewed: now.Add(s.switches.Processing + s.switches.Moderation),
		rejected: strings.Contains(strings.ToLower(a.name), "rejectme"),
	})
}

func (s *Server) enum(prefix, value string) string {
	if s.switches.LongEnums {
		return prefix + strings.ToUpper(value)
	}
	return value
}

func (s *Server) moderation(v *version) object {
	state := "Approved"
	if time.Now().Before(v.reviewed) {
		state = "Reviewing"
	} else if v.rejected {
		state = "Rejected"
	}
	return object{"moderationState": s.enum("MODERATION_STATE_", state)}
}

func (s *Server) assetJSON(a *asset) object {
	body := object{
		"path": "assets/" + a.id, "assetId": a.id, "displayName": a.name, "description": a.description,
		"assetType":        s.enum("ASSET_TYPE_", a.kind),
		"creationContext":  object{"creator": a.creator},
		"moderationResult": s.moderation(a.latest()),
		"state":            "Active",
	}
	if a.archived {
		body["state"] = "Archived"
	}
	if !s.switches.OmitRevision {
		body["revisionId"] = strconv.Itoa(len(a.versions))
		body["revisionCreateTime"] = a.latest().made.UTC().Format("2006-01-02T15:04:05.000000000Z")
	}
	return body
}

func (s *Server) versionJSON(a *asset, number int) object {
	return object{
		"path":             fmt.Sprintf("assets/%s/versions/%d", a.id, number),
		"creationContext":  object{"creator": a.creator},
		"moderationResult": s.moderation(a.versions[number-1]),
		"published":        true,
	}
}

func notFound(id string) reply {
	return serviceError(http.StatusNotFound, "NOT_FOUND", "AssetId %s is not found", id)
}

func (s *Server) find(id string) (*asset, reply) {
	if _, err := strconv.ParseInt(id, 10, 64); err != nil {
		return nil, validationError("assetId", fmt.Sprintf("The value '%s' is not valid.", id))
	}
	return s.assets[id], notFound(id)
}

func (s *Server) get(r *http.Request, _ *request) reply {
	a, missing := s.find(r.PathValue("id"))
	if a == nil {
		return missing
	}
	return ok(s.assetJSON(a))
}

func (s *Server) listVersions(r *http.Request, _ *request) reply {
	a, missing := s.find(r.PathValue("id"))
	if a == nil {
		return missing
	}
	size, next := 8, len(a.versions)
	if text := r.URL.Query().Get("maxPageSize"); text != "" {
		if size, _ = strconv.Atoi(text); size < 1 || size > 50 {
			return invalid("MaxPageSize must be between 1 and 50.")
		}
	}
	if token := r.URL.Query().Get("pageToken"); token != "" {
		if _, err := fmt.Sscanf(token, "from+%d=", &next); err != nil || next < 1 || next > len(a.versions) {
			return invalid("Invalid page token.")
		}
	}
	page := []object{}
	for ; next > 0 && len(page) < size; next-- {
		page = append(page, s.versionJSON(a, next))
	}
	body := object{"assetVersions": page, "nextPageToken": ""}
	if next > 0 {
		body["nextPageToken"] = fmt.Sprintf("from+%d=", next)
	}
	return ok(body)
}

func (a *asset) versionNumber(text string) (int, reply) {
	number, _ := strconv.Atoi(text)
	if number < 1 || number > len(a.versions) {
		return 0, serviceError(http.StatusNotFound, "NOT_FOUND", "Version %s of asset %s is not found", text, a.id)
	}
	return number, reply{}
}

func (s *Server) getVersion(r *http.Request, _ *request) reply {
	a, missing := s.find(r.PathValue("id"))
	if a == nil {
		return missing
	}
	number, missing := a.versionNumber(r.PathValue("n"))
	if number == 0 {
		return missing
	}
	return ok(s.versionJSON(a, number))
}

func (s *Server) rollback(r *http.Request, _ *request) reply {
	a, missing := s.find(r.PathValue("id"))
	if a == nil {
		return missing
	}
	var body struct {
		AssetVersion string `json:"assetVersion"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return validationError("assetVersion", "The assetVersion field is required.")
	}
	text, found := strings.CutPrefix(body.AssetVersion, "assets/"+a.id+"/versions/")
	if !found {
		return invalid("AssetVersion is not a version of asset %s.", a.id)
	}
	number, missing := a.versionNumber(text)
	if number == 0 {
		return missing
	}
	s.addVersion(a, a.versions[number-1].content)
	return ok(s.versionJSON(a, len(a.versions)))
}

func (s *Server) archive(r *http.Request, _ *request) reply {
	id, verb, _ := strings.Cut(r.PathValue("action"), ":")
	if verb != "archive" && verb != "restore" {
		return gatewayError(http.StatusNotFound, "")
	}
	a, missing := s.find(id)
	if a == nil {
		return missing
	}
	if !listed(s.switches.Archivable, a.kind) {
		return invalid("Asset %s is not an archivable asset type.", id)
	}
	a.archived = verb == "archive"
	return ok(s.assetJSON(a))
}
