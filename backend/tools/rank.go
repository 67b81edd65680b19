package tools

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"studio-sidecar/backend/catalog"
)

// What a word is worth, by where in a tool it stands.
const (
	inName        = 4.0
	inKeywords    = 3.0
	inDescription = 1.0
)

const (
	// wholeNameGain is for a query that holds every word of a name, as "save the place" does.
	wholeNameGain = 1.3
	// studioShare puts ours first where both do the job: they are whole, and can be undone.
	studioShare = 0.75
	// weakShare leaves out what matches far less well than the best.
	weakShare = 0.25
)

// rank returns the tools that match a query, best first. A rare word counts for more than a common one.
func rank(ops catalog.Catalog, query string, isOwn func(catalog.Operation) bool) catalog.Catalog {
	wanted := slices.Compact(slices.Sorted(slices.Values(words(query))))
	weights := make([]map[string]float64, len(ops))
	toolsWith := map[string]float64{}
	for i, op := range ops {
		weights[i] = weigh(op)
		for word, weight := range weights[i] {
			toolsWith[word] += weight / inName
		}
	}
	scores, best := map[string]float64{}, 0.0
	for i, op := range ops {
		for _, word := range wanted {
			scores[op.Name] += weights[i][word] * math.Log(1+float64(len(ops))/(1+toolsWith[word]))
		}
		if named := words(op.Name); len(named) > 1 && !slices.ContainsFunc(named, func(word string) bool { return !slices.Contains(wanted, word) }) {
			scores[op.Name] *= wholeNameGain
		}
		if !isOwn(op) {
			scores[op.Name] *= studioShare
		}
		best = max(best, scores[op.Name])
	}
	for _, op := range ops {
		if isNamed(op, query) {
			scores[op.Name] += best + 1
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(ops), func(op catalog.Operation) bool { return scores[op.Name] <= best*weakShare })
	slices.SortStableFunc(ranked, func(a, b catalog.Operation) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return ranked
}

// isNamed reports whether the query holds the tool's exact name. A bare word such as "search" counts only on its own.
func isNamed(op catalog.Operation, query string) bool {
	names := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return r != '_' && isSeparator(r) })
	return slices.ContainsFunc(names, func(name string) bool {
		return (name == op.Name || "roblox_"+name == op.Name) && (len(names) == 1 || strings.Contains(name, "_"))
	})
}

func weigh(op catalog.Operation) map[string]float64 {
	weights := map[string]float64{}
	note := func(text string, weight float64) {
		for _, word := range words(text) {
			weights[word] = max(weights[word], weight)
		}
	}
	note(op.Description, inDescription)
	note(op.Title+" "+op.Keywords, inKeywords)
	note(op.Name, inName)
	return weights
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

const fillers = " a about all an and any are as at be by can do does for from how i if in into is it its me my not of on or please " +
	"roblox s should so some that the their them this to want was we what when which with you your "

// words returns the stems of the words that carry meaning.
func words(text string) (stems []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if !strings.Contains(fillers, " "+word+" ") {
			stems = append(stems, stem(word))
		}
	}
	return stems
}

// stem makes "saves", "saved" and "saving" one word.
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"ions", "ion", "ies", "ing", "ed", "es", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= shortest && !strings.HasSuffix(word, "ss") {
			word = root
			break
		}
	}
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] {
		return word[:last]
	}
	return word
}
