package textedit

import (
	"cmp"
	"maps"
	"slices"
)

// Table is a JSON object or a TOML table.
type Table = map[string]any

// Lookup follows path through nested tables.
func Lookup(root Table, path ...string) (value any, found bool) {
	value = root
	for _, key := range path {
		table, _ := value.(Table)
		if value, found = table[key]; !found {
			return nil, false
		}
	}
	return value, true
}

// Nest wraps value in one table for each key of path.
func Nest(path []string, value any) any {
	for _, key := range slices.Backward(path) {
		value = Table{key: value}
	}
	return value
}

// Keys lists a table's keys in the order in which people write a server's entry.
func Keys(table Table) []string {
	rank := func(key string) int {
		return -slices.Index([]string{"args", "command", "type"}, key)
	}
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}
