package scenario

import (
	"encoding/json"
	"testing"
)

func TestExpectationsFollowJavaScript(t *testing.T) {
	value := Value(`{"a": [{"b": 0}, "x<y"], "empty": [], "none": null, "o": {"k": 1, "j": 2.0}}`)
	for written, want := range map[string]bool{
		`{"jsonPath": "$.a[0].b", "equals": 0}`:                    true,
		`{"jsonPath": "$.a[0].b", "truthy": true}`:                 false,
		`{"jsonPath": "$.empty", "truthy": true}`:                  true,
		`{"jsonPath": "$.none", "equals": null}`:                   true,
		`{"jsonPath": "$.missing", "equals": null}`:                false,
		`{"jsonPath": "$.a[9]", "truthy": false}`:                  true,
		`{"jsonPath": "$.missing", "contains": "undefined"}`:       false,
		`{"jsonPath": "o", "equals": {"j": 2, "k": 1}}`:            true,
		`{"contains": "x<y"}`:                                      true,
		`{"jsonPath": "$.a[1]", "matches": "^x(?=<)"}`:             true,
		`{"jsonPath": "$.a[1]", "contains": "x", "equals": "y"}`:   false,
		`{"jsonPath": "$.a[1]", "contains": "error", "not": true}`: true,
	} {
		var expect Expectation
		if err := json.Unmarshal([]byte(written), &expect); err != nil {
			t.Fatal(err)
		}
		if holds, actual, err := expect.Judge(value); holds != want || err != nil {
			t.Errorf("%s: %v for %s (%v)", written, holds, actual, err)
		}
	}
}
