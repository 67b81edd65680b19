package builtin

import (
	"encoding/json"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

// A later Studio may use any part of JSON Schema, and a name that we use too.
const laterSchema = `{
	"$schema": "http://json-schema.org/draft-04/schema#", "type": "object", "required": ["studio_id", "placeId"],
	"$defs": {"point": {"type": "object", "required": ["x"]}},
	"properties": {
		"studio_id": {"type": "string"}, "placeId": {"type": "integer", "minimum": 1}, "any": true, "list": {"type": ["null", "array"]},
		"either": {"anyOf": [{"type": "null"}, {"type": "number"}]}, "at": {"$ref": "#/$defs/point"}
	}
}`

func TestAForeignSchemaIsShownPlainlyAndCheckedInFull(t *testing.T) {
	op, err := (&Service{}).define(definition{Name: "later_tool", InputSchema: json.RawMessage(laterSchema)})
	if err != nil || op.Effect != catalog.Permanent {
		t.Fatalf("effect %s, %v", op.Effect, err)
	}
	shown, _ := json.Marshal(op.Schema())
	const want = `{"type":"object","properties":{"any":{"type":"string"},"at":{"type":"object","properties":{}},"either":{"type":"number"},` +
		`"list":{"type":"array","items":{"type":"string"}},"placeFile":{"type":"string"},"placeId":{"type":"integer","minimum":1},` +
		`"studioId":{"type":"string"},"studio_id":{"type":"string"}},"required":["placeId"]}`
	if string(shown) != want {
		t.Errorf("shown as %s", shown)
	}
	in, err := op.Decode(json.RawMessage(`{"studio_id":"s","placeId":"9007199254740993"}`))
	if targeted, _ := in.(targetedInput); err != nil || targeted.StudioID != "s" || targeted.PlaceID != "" || string(targeted.arguments["placeId"]) != "9007199254740993" {
		t.Errorf("decoded as %+v, %v", in, err)
	}
	for _, wrong := range []string{`{"placeId":0}`, `{"placeId":1,"at":{}}`, `{"placeId":1,"either":"x"}`, `{"placeId":1,"studio_id":"a","studioId":"b"}`} {
		if _, err := op.Decode(json.RawMessage(wrong)); !problem.Has(err, "bad_arguments") {
			t.Errorf("%s gave %v", wrong, err)
		}
	}
}
