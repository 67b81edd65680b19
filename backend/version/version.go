// Package version holds the release that this program is.
package version

import "golang.org/x/mod/semver"

// Current is replaced at link time in packaged builds.
var Current = "0.1.0"

// Newer reports whether this program is a later release than other.
func Newer(other string) bool {
	return semver.Compare("v"+Current, "v"+other) > 0
}
