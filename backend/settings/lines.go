package settings

import (
	"encoding/json"
	"maps"
	"slices"
)

// Lines lists the settings as "key = value", with the keys that "config set" takes.
func (v Values) Lines() []string {
	var byKey map[string]json.RawMessage
	encoded, _ := json.Marshal(v) //nolint:errchkjson // Plain data always encodes.
	_ = json.Unmarshal(encoded, &byKey)
	var lines []string
	for _, k := range keys() {
		lines = append(lines, k.name+" = "+string(byKey[k.name]))
	}
	for _, tool := range slices.Sorted(maps.Keys(v.Tools)) {
		lines = append(lines, toolPrefix+tool+" = "+string(v.Tools[tool]))
	}
	return lines
}
