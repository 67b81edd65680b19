package place

import (
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"studio-sidecar/backend/problem"
)

// ID is a place or universe id as a digit string. Places that were never published have "0".
type ID string

// Published reports whether the id identifies something on Roblox.
func (id ID) Published() bool { return id != "" && id != "0" }

// ParseID reads an id as people paste it: digits, or a link to the place.
func ParseID(text string) (ID, error) {
	digits := strings.Trim(text, " \t\r\n\"'")
	if strings.Contains(digits, "/") {
		digits = idInLink(digits)
	}
	// Luau holds ids as doubles, which are exact up to 53 bits.
	number, err := strconv.ParseUint(digits, 10, 53)
	if err != nil {
		return "", problem.Refuse("bad_id", "%q is not a place id or a link to a place.", text).
			WithFix("Give the digits, as in roblox.com/games/<id>.")
	}
	return ID(strconv.FormatUint(number, 10)), nil
}

func idInLink(text string) string {
	link, err := url.Parse(text)
	if err != nil {
		return ""
	}
	for key, values := range link.Query() {
		if strings.EqualFold(key, "placeId") {
			return values[0]
		}
	}
	// A dashboard link holds the universe's id after "experiences", which is not the place's.
	for _, marker := range []string{"/places/", "/games/"} {
		if _, rest, found := strings.Cut(link.Path, marker); found {
			id, _, _ := strings.Cut(rest, "/")
			return id
		}
	}
	return ""
}

// UnmarshalText accepts what ParseID does, and nothing at all.
func (id *ID) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 {
		*id, err = ParseID(string(text))
	}
	return err
}

// SameFile reports whether two paths name one place file.
func SameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
