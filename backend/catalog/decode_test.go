package catalog_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

type sample struct {
	place.Target
	AssetID string `json:"assetId,omitempty"`
	Count   int    `json:"count,omitempty"`
	DryRun  bool   `json:"dryRun,omitempty"`
	Steps   []struct {
		Kind string `json:"kind" enum:"Play,Stop"`
	} `json:"steps,omitempty"`
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	op := catalog.Define(catalog.About{Name: "sample"}, func(_ context.Context, _ *catalog.Call, in sample) (sample, error) { return in, nil })
	for arguments, want := range map[string]string{
		``:                                  `{}`,
		`{"placeId":123,"studioId":null}`:   `{"placeId":"123"}`,
		`{"assetId":9007199254740993}`:      `{"assetId":"9007199254740993"}`,
		`{"count":"12","dryRun":"true"}`:    `{"count":12,"dryRun":true}`,
		`{"count":1e3}`:                     `{"count":1000}`,
		`{"steps":"[{\"kind\":\"play\"}]"}`: `{"steps":[{"kind":"Play"}]}`,
		`{"placeId":"https://create.roblox.com/dashboard/creations/experiences/5/places/77/configure"}`: `{"placeId":"77"}`,
		`{"placeId":"roblox://experiences/start?placeId=88"}`:                                           `{"placeId":"88"}`,

		`{"placeId":"https://create.roblox.com/dashboard/creations/experiences/5/overview"}`: "is not a place id",
		`{"placeId":-1}`:             "is not a place id",
		`{"dryrun":true}`:            `"dryrun" is not known`,
		`{"steps":[{"kinds":"x"}]}`:  `in steps, "kinds" is not known`,
		`{"steps":[{"kind":"Jog"}]}`: "does not equal any of",
		`{"count":1.5}`:              "count: type",
		`{} {}`:                      "not JSON",
	} {
		in, err := op.Decode(json.RawMessage(arguments))
		got, _ := json.Marshal(in)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) || (err != nil && problem.From(err).Outcome != problem.Refused) {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}
