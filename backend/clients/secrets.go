package clients

import (
	"regexp"
	"strings"
	"sync"
)

const (
	keyVariable = "ROBLOX_API_KEY"
	// withheld stands in for a key in diffs and backups.
	withheld = "<key removed>"
)

// keyPatterns capture a Roblox key: by the name that it is given, in JSON, TOML, a comment or an argument, or by its shape.
var keyPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const name = `(?i:(?:roblo|rbx|open[_-]?cloud)[\w-]*(?:key|token|secret|cookie|security))`
	return []*regexp.Regexp{
		regexp.MustCompile(name + `["']?\s*[:=,]\s*(?:"""\s*|'''\s*|["'])([^"'\r\n]+)`),
		regexp.MustCompile(name + `=([^\s"'\\]+)`),
		regexp.MustCompile(`([A-Za-z0-9+/]{40,}ZXlK[A-Za-z0-9+/=]{100,})`),
	}
})

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$\w+$|^%\w+%$|\$\{.*\}|^\{(env|file):.*\}$|^op://`)
})

// isPlaceholder reports whether the client fills this value in from somewhere else.
func isPlaceholder(value string) bool {
	return placeholderPattern().MatchString(value)
}

// isUnfilled reports whether a value is empty, or still the <hint> of an example.
func isUnfilled(value string) bool {
	return value == "" || strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">")
}

// plainKey returns the key that a variable holds, if it holds one.
func plainKey(value any) string {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); isPlaceholder(text) || isUnfilled(text) {
		return ""
	}
	return text
}

// keysIn finds the Roblox keys in a file, as they are spelt there.
func keysIn(text string) []string {
	// Anything shorter is no key, and withholding it everywhere would garble the file.
	const shortest = 6
	var keys []string
	for _, pattern := range keyPatterns() {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			// In a list of variables' names, the next name follows where a value would.
			isName := strings.Trim(match[1], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" && strings.Contains(match[0], ",")
			if key := plainKey(strings.TrimRight(match[1], `\`)); len(key) >= shortest && !isName {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func withoutKeys(text string) string {
	for _, key := range keysIn(text) {
		text = strings.ReplaceAll(text, key, withheld)
	}
	return text
}
