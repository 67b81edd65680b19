package cloud

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Every key belongs to this user, who is in one group.
const (
	ownerID      = "1000001"
	ownerGroupID = "2000002"
)

func (s *Server) introspect(r *http.Request, _ *request) reply {
	var body struct {
		APIKey string `json:"apiKey"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || badKey(body.APIKey) {
		return reply{s.switches.BadKeyStatus, object{"error": "UNAUTHENTICATED", "message": "Invalid API Key", "errorDetails": []any{}}}
	}
	operations := []string{"read", "write"}
	if s.switches.ReadOnlyKey {
		operations = operations[:1]
	}
	answer := object{
		"name":             "Simulated key",
		"authorizedUserId": json.Number(ownerID),
		"scopes":           []object{{"name": "asset", "operations": operations, "userIds": []string{"*"}, "groupIds": []string{"*"}}},
		"enabled":          true,
		"expired":          expiredKey(body.APIKey),
	}
	if expiredKey(body.APIKey) {
		answer["expirationTimeUtc"] = "2026-01-01T00:00:00.000Z"
	}
	return ok(answer)
}

func (s *Server) usage(kind string) int {
	count := 0
	for _, a := range s.created {
		if a.kind == kind {
			count++
		}
	}
	return count
}

func (s *Server) quotas(*http.Request, *request) reply {
	quota := func(kind string, capacity int, period string, days int) object {
		return object{
			"quotaType": "RATE_LIMIT_UPLOAD", "assetType": strings.ToUpper(kind), "usage": s.usage(kind),
			"capacity": capacity, "period": period, "usageResetTime": time.Now().UTC().AddDate(0, 0, days).Format(time.RFC3339),
		}
	}
	return ok(object{"assetQuotas": []object{quota("Audio", s.switches.AudioQuota, "MONTH", 30), quota("Video", 20, "DAY", 1)}})
}

// universe answers place + 1 unless the -universes switch lists the places that exist.
func (s *Server) universe(r *http.Request, _ *request) reply {
	place, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return validationError("placeId", "The value is not valid.")
	}
	if s.switches.Universes == "" && place > 0 {
		return ok(object{"universeId": place + 1})
	}
	for pair := range strings.SplitSeq(s.switches.Universes, ",") {
		if universe, found := strings.CutPrefix(pair, r.PathValue("id")+"="); found {
			return ok(object{"universeId": json.Number(universe)})
		}
	}
	return ok(object{"universeId": nil})
}

// exists treats ids that start with 404 as unknown.
func exists(id string) bool {
	_, err := strconv.ParseUint(id, 10, 63)
	return err == nil && !strings.HasPrefix(id, "404")
}

func (s *Server) user(r *http.Request, _ *request) reply {
	id := r.PathValue("id")
	if !exists(id) {
		return gatewayError(http.StatusNotFound, "The user id is invalid.")
	}
	name := "User" + id
	if id == ownerID {
		name = "SimulatedDeveloper"
	}
	return ok(object{"id": json.Number(id), "name": name, "displayName": name})
}

func groupJSON(id string) object {
	name := "Group " + id
	if id == ownerGroupID {
		name = "Simulated Games"
	}
	return object{"id": json.Number(id), "name": name}
}

func (s *Server) group(r *http.Request, _ *request) reply {
	if !exists(r.PathValue("id")) {
		return gatewayError(http.StatusBadRequest, "Group is invalid or does not exist.")
	}
	return ok(groupJSON(r.PathValue("id")))
}

func (s *Server) roles(r *http.Request, _ *request) reply {
	memberships := []object{}
	if r.PathValue("id") == ownerID {
		memberships = append(memberships, object{"group": groupJSON(ownerGroupID), "role": object{"id": 1, "name": "Owner", "rank": 255}})
	}
	return ok(object{"data": memberships})
}
