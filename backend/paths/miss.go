package paths

import (
	"cmp"
	"slices"
	"strings"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/problem"
)

// The codes of a path that does not come down to one instance.
const (
	CodeNotFound  = "path_not_found"
	CodeAmbiguous = "ambiguous_path"
)

const (
	mostCandidates  = 20
	mostNearest     = 5
	longestCompared = 100
)

// Miss says why a path named nothing, or too much. paths/find.luau makes the same.
type Miss struct {
	// Count is the number of matches, and Candidates the first of them.
	Count      int
	Candidates []string
	// Under is as far as the path led, and Names are the children there.
	Under string
	Name  luau.Text
	Names []luau.Text
}

// Problem explains the miss. noun is what was looked for.
func (m Miss) Problem(asked, noun string) *problem.Problem {
	if m.Count > 1 {
		shown := m.Candidates[:min(len(m.Candidates), mostCandidates)]
		return problem.Refuse(CodeAmbiguous, "%s matches %d %ss.", asked, m.Count, noun).
			WithFix("Name one exactly: %s.", strings.Join(shown, ", ")).WithDetails(map[string]any{"candidates": shown})
	}
	nearest := Nearest(m.Name, m.Names)
	for i, name := range nearest {
		nearest[i] = m.Under + step(name)
	}
	refusal := problem.Refuse(CodeNotFound, "There is no %s at %s.", noun, asked).WithDetails(map[string]any{"nearest": nearest})
	if len(nearest) == 0 {
		return refusal.WithFix("%s holds none. Find it with roblox_search.", m.Under)
	}
	return refusal.WithFix("The nearest names are %s.", strings.Join(nearest, ", "))
}

// Nearest returns the few names that are most like the wanted one.
func Nearest[Name ~string](wanted Name, names []Name) []string {
	distances := map[string]int{}
	ranked := []string{}
	lower := strings.ToLower(string(wanted))
	for _, name := range names {
		if _, seen := distances[string(name)]; seen {
			continue
		}
		other := strings.ToLower(string(name))
		apart := distance(lower, other)
		if len(other) > 2 && (strings.Contains(other, lower) || strings.Contains(lower, other)) {
			apart = min(apart, 2)
		}
		distances[string(name)], ranked = apart, append(ranked, string(name))
	}
	slices.SortFunc(ranked, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return ranked[:min(len(ranked), mostNearest)]
}

// distance is Levenshtein's.
func distance(a, b string) int {
	a, b = a[:min(len(a), longestCompared)], b[:min(len(b), longestCompared)]
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
