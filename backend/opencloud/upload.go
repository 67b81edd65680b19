package opencloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"

	"studio-sidecar/backend/problem"
)

// Content is the file of an upload. Its name is only a label.
type Content struct {
	Name        string
	ContentType string
	Bytes       *io.SectionReader
}

// NewAsset describes an asset to create.
type NewAsset struct {
	AssetType     string
	DisplayName   string
	Description   string
	Creator       Creator
	ExpectedPrice int
}

type object = map[string]any

// Create starts making an asset and returns the id of the operation. A repeat makes a second asset.
func (s Session) Create(ctx context.Context, asset NewAsset, content Content) (string, error) {
	r := request{lane: "create", method: http.MethodPost, host: apiHost, path: "/assets/v1/assets", write: true}
	return s.begin(ctx, r.withForm(object{
		"assetType":   asset.AssetType,
		"displayName": asset.DisplayName,
		"description": asset.Description,
		"creationContext": object{
			"creator":       object{asset.Creator.Kind() + "Id": json.Number(asset.Creator.ID())},
			"expectedPrice": asset.ExpectedPrice,
		},
	}, &content))
}

// Update starts replacing an asset's content and returns the id of the operation.
func (s Session) Update(ctx context.Context, id string, content Content) (string, error) {
	r := assetRequest("update", http.MethodPatch, id, "")
	return s.begin(ctx, r.withForm(object{"assetId": json.Number(id), "creationContext": object{"expectedPrice": 0}}, &content))
}

// Describe starts changing whichever of the name and the description is given, in one request.
func (s Session) Describe(ctx context.Context, id string, name, description *string) (string, error) {
	fields, mask := object{"assetId": json.Number(id)}, []string{}
	if name != nil {
		fields["displayName"], mask = *name, append(mask, "displayName")
	}
	if description != nil {
		fields["description"], mask = *description, append(mask, "description")
	}
	r := assetRequest("update", http.MethodPatch, id, "?updateMask="+strings.Join(mask, ","))
	return s.begin(ctx, r.withForm(fields, nil))
}

type wireOperation struct {
	Path, OperationID string
	Done              bool
	Error, Response   json.RawMessage
}

func (s Session) begin(ctx context.Context, r request) (string, error) {
	var wire wireOperation
	if err := s.do(ctx, r, &wire); err != nil {
		return "", err
	}
	id := cmp.Or(wire.OperationID, strings.TrimPrefix(wire.Path, "operations/"))
	if id == "" {
		return "", unreadable().WithOutcome(problem.Indeterminate)
	}
	return id, nil
}

// Operation is the state of a create or an update. Once it is done, it has an asset or a failure.
type Operation struct {
	Done    bool
	Asset   Asset
	Failure *problem.Problem
}

// Poll reads an operation. An error says nothing about the operation itself.
func (s Session) Poll(ctx context.Context, id string) (Operation, error) {
	var wire wireOperation
	r := request{lane: "poll", method: http.MethodGet, host: apiHost, path: "/assets/v1/operations/" + url.PathEscape(id)}
	if err := s.do(ctx, r, &wire); err != nil || !wire.Done {
		return Operation{}, err
	}
	var made wireAsset
	if json.Unmarshal(wire.Response, &made) == nil && made.asset().AssetID != "" {
		return Operation{Done: true, Asset: made.asset()}, nil
	}
	// The failure has been seen both beside the response and inside it.
	message := cmp.Or(messageIn(wire.Error), messageIn(wire.Response))
	if message == "" {
		return Operation{}, unreadable()
	}
	return Operation{Done: true, Failure: explain(http.StatusOK, message)}, nil
}

func (r request) withJSON(body map[string]string) request {
	encoded, _ := json.Marshal(body)
	r.contentType, r.size = "application/json", int64(len(encoded))
	r.body = func() io.Reader { return bytes.NewReader(encoded) }
	return r
}

// withForm streams the file between a head and a tail, so that a long video is never held in memory.
// Writing to a buffer cannot fail.
func (r request) withForm(fields object, content *Content) request {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	encoded, _ := json.Marshal(fields)
	_ = form.WriteField("request", string(encoded))
	file := io.NewSectionReader(bytes.NewReader(nil), 0, 0)
	if content != nil {
		file = content.Bytes
		_, _ = form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition("fileContent", content.Name)},
			"Content-Type":        {content.ContentType},
		})
	}
	split := frame.Len()
	_ = form.Close()
	head, tail := frame.Bytes()[:split], frame.Bytes()[split:]
	r.contentType, r.size = form.FormDataContentType(), int64(frame.Len())+file.Size()
	r.body = func() io.Reader {
		return io.MultiReader(bytes.NewReader(head), io.NewSectionReader(file, 0, file.Size()), bytes.NewReader(tail))
	}
	return r
}
