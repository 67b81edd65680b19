package clients

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	keyVariable = "ROBLOX_API_KEY"
	// withheld stands in for a key in diffs and backups.
	withheld = "<key removed>"
)

// keyPattern captures a Roblox key from the start of the text that gives it away.
type keyPattern struct {
	// starts are in lower case. Looking for them first keeps a file of many megabytes quick.
	starts  []string
	pattern *regexp.Regexp
}

// keyPatterns find a key by the name that it is given: in JSON, TOML, a comment, an argument or a quoted command.
var keyPatterns = sync.OnceValue(func() []keyPattern {
	const name = `(?i:(?:roblo|rbx|open[_-]?cloud)[\w-]*(?:key|token|secret|cookie|security))`
	const quoted = `\s*(?:"""\s*|'''\s*|\\?["'])([^"'\r\n]+)`
	names, flags := []string{"roblo", "rbx", "open"}, []string{"--roblo", "--rbx", "--open"}
	return []keyPattern{
		{names, regexp.MustCompile(`^` + name + `\\?["']?\s*[:=]` + quoted)},
		{names, regexp.MustCompile(`^` + name + `=([^\s"'\\]+)`)},
		{flags, regexp.MustCompile(`^--` + name + `["']\s*,` + quoted)},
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
	// Only ASCII is lowered, so that offsets stay the same.
	lowered := []byte(text)
	for i, char := range lowered {
		if 'A' <= char && char <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	lower, keys := string(lowered), keysByShape(text)
	for _, rule := range keyPatterns() {
		for _, start := range rule.starts {
			for _, at := range offsets(lower, start) {
				if match := rule.pattern.FindStringSubmatch(text[at:]); match != nil {
					keys = append(keys, plainKey(strings.TrimRight(match[1], `\`)))
				}
			}
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < shortest })
	// The longest go first, in case one key starts with another.
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(keys)
}

// keysByShape finds Open Cloud keys under any name: a long run of base64 that holds an encoded web token.
func keysByShape(text string) (keys []string) {
	const base64, token, shortest = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "ZXlK", 140
	end := 0
	for _, at := range offsets(text, token) {
		if at < end {
			continue
		}
		start := len(strings.TrimRight(text[:at], base64))
		end = len(text) - len(strings.TrimLeft(text[at:], base64+"="))
		if end-start >= shortest {
			keys = append(keys, text[start:end])
		}
	}
	return keys
}

func offsets(text, part string) (found []int) {
	for at := 0; ; at += len(part) {
		next := strings.Index(text[at:], part)
		if next < 0 {
			return found
		}
		at += next
		found = append(found, at)
	}
}

func withoutKeys(text string) string {
	for _, key := range keysIn(text) {
		text = strings.ReplaceAll(text, key, withheld)
	}
	return text
}
