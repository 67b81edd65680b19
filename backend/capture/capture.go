// Package capture takes pictures of Studio's viewport.
package capture

import (
	"bytes"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/studio"
)

//go:embed capture/*.luau
var files embed.FS

var (
	pixelsProgram = luau.Link([]luau.Library{files}, "capture/pixels")
	cameraProgram = luau.Link([]luau.Library{files}, "capture/camera")
)

const (
	// quickLimit is short because Studio's capture is known to hang.
	quickLimit    = 10 * time.Second
	losslessLimit = 90 * time.Second
	// pixelsPerRead is half of the largest read known to work.
	pixelsPerRead = 1 << 20
	// largestInline stays under the megabyte, in base64, at which some clients refuse a result.
	largestInline = 700_000
)

// Input says what kind of picture to take.
type Input struct {
	place.Target
	Format         string    `json:"format,omitempty" enum:"jpeg,png" jsonschema:"jpeg (default) is quick; png has the exact pixels."`
	Save           bool      `json:"save,omitempty" jsonschema:"Return a file's path instead."`
	CameraPosition []float64 `json:"cameraPosition,omitempty" jsonschema:"[x,y,z], with lookAt; jpeg only."`
	LookAt         []float64 `json:"lookAt,omitempty"`
}

// Picture describes a capture.
type Picture struct {
	SavedTo string `json:"savedTo,omitempty"`
	Format  string `json:"format"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Bytes   int    `json:"bytes"`
	Note    string `json:"note,omitempty"`
	data    []byte
}

// Images implements catalog.Illustrated.
func (p Picture) Images() []catalog.Image {
	if p.SavedTo != "" {
		return nil
	}
	return []catalog.Image{{MIMEType: "image/" + p.Format, Data: p.data}}
}

// Service offers roblox_capture.
type Service struct {
	Link    *studio.Link
	Results *results.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_capture", Title: "Capture the viewport", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "Take a picture of the viewport, in Edit or during a playtest.",
		Keywords:    "screenshot screen image look see view photo",
	}, s.plan)}
}

func (s *Service) plan(_ context.Context, call *catalog.Call, in Input) (plan catalog.Plan[Picture], err error) {
	if aimed := in.CameraPosition != nil || in.LookAt != nil; aimed && (len(in.CameraPosition) != 3 || len(in.LookAt) != 3 || in.Format == "png") {
		return plan, problem.Refuse("bad_arguments", "cameraPosition and lookAt go together, as [x,y,z] each, and only with jpeg.")
	}
	plan.Run = func(ctx context.Context) (Picture, error) { return s.Take(ctx, call, in) }
	return plan, nil
}

// Take captures the viewport of call.Studio.
func (s *Service) Take(ctx context.Context, call *catalog.Call, in Input) (picture Picture, err error) {
	err = s.Link.WithLive(ctx, call.Studio.StudioID, func(live []place.DataModel) (err error) {
		// During a playtest the viewport is the Client's, which is listed last.
		if shown := live[len(live)-1]; in.Format == "png" {
			picture, err = s.lossless(ctx, call.Studio, shown)
		} else {
			picture, err = s.quick(ctx, call, shown, in)
		}
		return err
	})
	if picture.Bytes = len(picture.data); err != nil || (!in.Save && picture.Bytes <= largestInline) {
		return picture, err
	}
	if !in.Save {
		picture.Note += "The picture is too large for some clients, so it was saved instead."
	}
	picture.SavedTo, err = s.Results.Save(call.ID+"."+picture.Format, picture.data)
	return picture, err
}

func (s *Service) quick(ctx context.Context, call *catalog.Call, shown place.DataModel, in Input) (Picture, error) {
	// Reading the camera also proves the place, which Studio's own tool does not.
	before, err := s.camera(ctx, call.Studio, shown)
	if err != nil {
		return Picture{}, err
	}
	arguments := map[string]any{"studio_id": call.Studio.StudioID, "capture_id": call.ID}
	if in.LookAt != nil {
		arguments["camera_position"], arguments["look_at_position"] = in.CameraPosition, in.LookAt
	}
	limited, cancel := context.WithTimeout(ctx, quickLimit)
	defer cancel()
	result, err := s.Link.Send(limited, "screen_capture", arguments)
	picture := Picture{Format: "jpeg"}
	if in.LookAt != nil || err != nil {
		if after, err := s.camera(ctx, call.Studio, shown); err == nil && after != before {
			picture.Note = fmt.Sprintf("Studio's capture left the camera %s; it was %s. Set Workspace.Camera.CameraType back. ", after, before)
		}
	}
	if problem.Has(err, studio.CodeFrozen) {
		return picture, noPicture(picture.Note)
	} else if err != nil {
		return picture, problem.From(err).WithOutcome(problem.Failed)
	}
	picture.data = studio.ImageOf(result)
	size, err := jpeg.DecodeConfig(bytes.NewReader(picture.data))
	if err != nil {
		return picture, problem.New("unknown_reply", "Studio's capture held no JPEG: %.300s", studio.TextOf(result)).WithFix("Try the format png.")
	}
	picture.Width, picture.Height = size.Width, size.Height
	return picture, nil
}

func (s *Service) camera(ctx context.Context, in place.Studio, shown place.DataModel) (kind string, err error) {
	ctx, cancel := context.WithTimeout(ctx, quickLimit)
	defer cancel()
	reply, err := s.Link.Luau(ctx, in, studio.Call{Program: cameraProgram, DataModel: shown})
	if err == nil {
		err = reply.Decode(&kind)
	}
	return kind, err
}

func noPicture(note string) error {
	return problem.New("no_picture", "Studio gave no picture in time.").WithFix("%sIt draws nothing while minimised: ask the person to show its window.", note)
}

func (s *Service) lossless(ctx context.Context, in place.Studio, shown place.DataModel) (Picture, error) {
	ctx, cancel := context.WithTimeout(ctx, losslessLimit)
	defer cancel()
	call := studio.Call{Program: pixelsProgram, DataModel: shown, Nonce: studio.NewNonce(), Args: luau.Args{"pixelsPerRead": pixelsPerRead}}
	reply, err := s.Link.Luau(ctx, in, call)
	if err == nil && reply.Status == "noPicture" {
		return Picture{}, noPicture("")
	}
	var raw []byte
	if err == nil {
		raw, err = s.Link.Whole(ctx, in, call, reply)
	}
	if err != nil {
		return Picture{}, problem.From(err).WithFix("Use the format jpeg.")
	}
	return encodePNG(raw)
}

func encodePNG(raw []byte) (Picture, error) {
	const header = 8
	width, height := int(binary.LittleEndian.Uint32(raw)), int(binary.LittleEndian.Uint32(raw[4:]))
	if len(raw) != header+4*width*height {
		return Picture{}, errors.New("Studio's pixels do not fill the picture")
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, &image.NRGBA{Pix: raw[header:], Stride: 4 * width, Rect: image.Rect(0, 0, width, height)})
	return Picture{Format: "png", Width: width, Height: height, data: encoded.Bytes()}, err
}
