package cloud

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	firstAssetID = 90_000_000_000_001
	videoPrice   = 2000
)

type operation struct {
	id      string
	began   time.Time
	asset   *asset
	failure string
	stuck   bool
}

// upload is the decoded multipart body of a create or an update.
type upload struct {
	AssetID         json.Number `json:"assetId"`
	AssetType       string      `json:"assetType"`
	DisplayName     string      `json:"displayName"`
	Description     string      `json:"description"`
	CreationContext struct {
		Creator       map[string]json.Number `json:"creator"`
		ExpectedPrice json.Number            `json:"expectedPrice"`
		AssetPrivacy  string                 `json:"assetPrivacy"`
	} `json:"creationContext"`

	content     []byte
	contentType string
}

func readUpload(r *http.Request, record *request) (*upload, reply) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, reply{http.StatusUnsupportedMediaType, ""}
	}
	u := &upload{}
	for {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		data, _ := io.ReadAll(part)
		record.Parts = append(record.Parts, part.FormName())
		switch {
		case part.FormName() == "request" && json.Valid(data):
			record.JSON = data
		case part.FormName() == "fileContent" && part.FileName() != "":
			u.content, u.contentType = data, part.Header.Get("Content-Type")
			record.FileName, record.FileType = part.FileName(), u.contentType
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(record.JSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(u); err != nil {
		return nil, validationError("request", "The request field is not valid: "+err.Error())
	}
	return u, reply{}
}

func (s *Server) checkText(name, description string) string {
	length := utf8.RuneCountInString(name)
	if s.switches.NameLimitBytes {
		length = len(name)
	}
	switch {
	case strings.TrimSpace(name) == "" || length > 50 || strings.ContainsRune(name, utf8.RuneError):
		return "Asset name length is invalid."
	case utf8.RuneCountInString(description) > 1000:
		return "Asset description length is invalid."
	case strings.Contains(strings.ToLower(name+description), "filterme"):
		return "Asset name and description is fully moderated."
	}
	return ""
}

func (s *Server) checkFile(kind string, u *upload) string {
	switch {
	case len(u.content) == 0:
		return "File content is empty."
	case !slices.Contains(contentTypes[kind], u.contentType):
		return fmt.Sprintf("Content type %s is not supported for %s.", u.contentType, kind)
	case len(u.content) > s.switches.MaxBytes && (kind != "Video" || !s.switches.LargeVideo):
		return "File size exceeds the limit."
	}
	return ""
}

func (s *Server) checkCreator(kind string, given map[string]json.Number) (map[string]string, reply) {
	user, group := given["userId"].String(), given["groupId"].String()
	if len(given) != 1 || strings.Trim(user+group, "0") == "" {
		return nil, invalid("Exactly one of userId and groupId is required.")
	}
	if s.switches.StrictCreators && user != ownerID && group != ownerGroupID {
		as := "User " + user
		if group != "" {
			as = "Group " + group
		}
		return nil, serviceError(http.StatusForbidden, "PERMISSION_DENIED", "User %s is unauthorized to create an %s asset as %s", ownerID, kind, as)
	}
	if group != "" {
		return map[string]string{"groupId": group}, reply{}
	}
	return map[string]string{"userId": user}, reply{}
}

func (s *Server) create(r *http.Request, record *request) reply {
	u, refusal := readUpload(r, record)
	if u == nil {
		return refusal
	}
	if contentTypes[u.AssetType] == nil {
		return invalid("Asset type %q is not valid.", u.AssetType)
	}
	creator, refusal := s.checkCreator(u.AssetType, u.CreationContext.Creator)
	if creator == nil {
		return refusal
	}
	for _, fault := range []string{s.checkText(u.DisplayName, u.Description), s.checkFile(u.AssetType, u)} {
		if fault != "" {
			return invalid("%s", fault)
		}
	}
	// What a missing price does is unknown, so the worst is assumed: the fee is taken.
	if price, err := u.CreationContext.ExpectedPrice.Int64(); u.AssetType == "Video" && err == nil && price < videoPrice {
		return invalid("The upload fee of %d Robux is more than the expected price.", videoPrice)
	}
	if u.AssetType == "Audio" && s.usage("Audio") >= s.switches.AudioQuota {
		return serviceError(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "Audio upload quota exceeded.")
	}
	if !decodable(u.contentType, u.content) {
		return s.begin(&operation{failure: "Invalid" + u.AssetType, stuck: u.AssetType == "Audio"})
	}
	a := &asset{
		id: strconv.Itoa(firstAssetID + len(s.created)), kind: u.AssetType,
		name: u.DisplayName, description: u.Description, creator: creator,
	}
	s.addVersion(a, u.content)
	s.assets[a.id] = a
	s.created = append(s.created, a)
	return s.begin(&operation{asset: a})
}

func (s *Server) update(r *http.Request, record *request) reply {
	a, refusal := s.find(r.PathValue("id"))
	if a == nil {
		return refusal
	}
	u, refusal := readUpload(r, record)
	if u == nil {
		return refusal
	}
	if u.AssetID.String() != a.id {
		return invalid("AssetId in the request does not match the path.")
	}
	name, description := a.name, a.description
	mask := strings.FieldsFunc(r.URL.Query().Get("updateMask"), func(r rune) bool { return r == ',' })
	for _, field := range mask {
		switch field {
		case "displayName":
			name = u.DisplayName
		case "description":
			description = u.Description
		case "fileContent":
			return invalid("Unknown field file_content")
		default:
			return invalid("Unknown field %s", field)
		}
	}
	if fault := s.checkText(name, description); fault != "" {
		return invalid("%s", fault)
	}
	if len(mask) == 0 || u.content != nil {
		if !listed(s.switches.Updatable, a.kind) {
			return invalid("Updating %s is not supported yet", a.kind)
		}
		if fault := s.checkFile(a.kind, u); fault != "" {
			return invalid("%s", fault)
		}
		if !decodable(u.contentType, u.content) {
			return s.begin(&operation{failure: "Invalid" + a.kind})
		}
		if !s.duplicate(a, u.content) {
			s.addVersion(a, u.content)
		}
	}
	a.name, a.description = name, description
	return s.begin(&operation{asset: a})
}

func (s *Server) duplicate(a *asset, content []byte) bool {
	same := func(v *version) bool { return bytes.Equal(v.content, content) }
	return same(a.latest()) || s.switches.DedupOlder && slices.ContainsFunc(a.versions, same)
}

func (s *Server) begin(op *operation) reply {
	op.id, op.began = strings.ToLower(rand.Text()), time.Now()
	s.operations[op.id] = op
	return ok(s.pendingJSON(op))
}

func (s *Server) pendingJSON(op *operation) object {
	body := object{"path": "operations/" + op.id, "operationId": op.id}
	if s.switches.DoneWhenPending {
		body["done"] = false
	}
	return body
}

func (s *Server) poll(r *http.Request, _ *request) reply {
	op := s.operations[r.PathValue("id")]
	if op == nil || s.switches.OperationLifetime > 0 && time.Since(op.began) > s.switches.OperationLifetime {
		return serviceError(http.StatusNotFound, "NOT_FOUND", "Operation is not found")
	}
	body := s.pendingJSON(op)
	if op.stuck || time.Since(op.began) < s.switches.Processing {
		return ok(body)
	}
	body["done"] = true
	failure := object{"code": "InvalidArgument", "message": op.failure}
	switch {
	case op.failure == "":
		op.asset.polled = true
		body["response"] = s.assetJSON(op.asset)
	case s.switches.ErrorInResponse:
		body["response"] = failure
	default:
		body["error"] = failure
	}
	return ok(body)
}
