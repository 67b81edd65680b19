package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"studio-sidecar/backend/wire"
)

// matchLimit stops a pattern that backtracks without end.
const matchLimit = 2 * time.Second

// Expectation holds when all of its tests do. Truthiness and patterns are JavaScript's.
type Expectation struct {
	JSONPath string          `json:"jsonPath,omitempty"`
	Equals   json.RawMessage `json:"equals,omitempty"`
	Truthy   *bool           `json:"truthy,omitempty"`
	Contains *string         `json:"contains,omitempty"`
	Matches  *string         `json:"matches,omitempty"`
	Not      bool            `json:"not,omitempty"`
}

func (e *Expectation) check() error {
	if e.Equals == nil && e.Truthy == nil && e.Contains == nil && e.Matches == nil {
		return errors.New("expect needs equals, truthy, contains or matches")
	}
	if e.Matches != nil {
		if _, err := regexp2.Compile(*e.Matches, regexp2.ECMAScript); err != nil {
			return fmt.Errorf("matches is no regular expression (%w)", err)
		}
	}
	return nil
}

func (e *Expectation) String() string {
	var tests []string
	if e.Equals != nil {
		tests = append(tests, "equals "+Text(e.Equals))
	}
	if e.Truthy != nil {
		tests = append(tests, map[bool]string{true: "is truthy", false: "is falsy"}[*e.Truthy])
	}
	if e.Contains != nil {
		tests = append(tests, "contains "+strconv.Quote(*e.Contains))
	}
	if e.Matches != nil {
		tests = append(tests, "matches /"+*e.Matches+"/")
	}
	text := strings.Join(tests, " and ")
	if e.Not {
		text = "not (" + text + ")"
	}
	return strings.TrimSpace(e.JSONPath + " " + text)
}

// Judge tests a value, and returns the part of it that was tested as JSON text. After an error nothing is known.
func (e *Expectation) Judge(value any) (holds bool, actual string, err error) {
	value, exists := pick(value, e.JSONPath)
	if actual = Text(value); !exists {
		actual = "undefined"
	}
	searched, isString := value.(string)
	if !isString {
		searched = actual
	}
	holds = (e.Truthy == nil || truthy(value) == *e.Truthy) && (e.Contains == nil || (exists && strings.Contains(searched, *e.Contains)))
	if e.Equals != nil {
		holds = holds && exists && reflect.DeepEqual(value, Value(string(e.Equals)))
	}
	if e.Matches != nil {
		pattern := regexp2.MustCompile(*e.Matches, regexp2.ECMAScript)
		pattern.MatchTimeout = matchLimit
		matched, err := pattern.MatchString(searched)
		if err != nil {
			return false, actual, errors.New("the pattern took too long to match")
		}
		holds = holds && exists && matched
	}
	return holds != e.Not, actual, nil
}

// pick follows a path such as $.a[0].b.
func pick(value any, path string) (_ any, exists bool) {
	for step := range strings.FieldsFuncSeq(strings.TrimPrefix(path, "$"), func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		switch container := value.(type) {
		case map[string]any:
			if value, exists = container[step]; !exists {
				return nil, false
			}
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(container) {
				return nil, false
			}
			value = container[index]
		default:
			return nil, false
		}
	}
	return value, true
}

func truthy(value any) bool {
	return value != nil && value != false && value != 0.0 && value != ""
}

// Value is what expectations see of a result: its JSON if it is JSON, else the text.
func Value(text string) (value any) {
	if json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}

// Text is a value as JSON.
func Text(value any) string {
	text, _ := wire.Encode(value)
	return string(text)
}
