package inventory

import (
	"strconv"
	"strings"

	"studio-sidecar/backend/place"
)

// launchLine is what a Studio's command line says about it.
type launchLine struct {
	// target is the place that it was started with, which need not be open any more.
	target place.Target
	// playtest is Server or Client for a window of a multi-client playtest.
	playtest  place.DataModel
	parentPID int
}

// StartedWith returns the place that a Studio's command line names.
func StartedWith(args []string) place.Target { return parseLaunch(args).target }

func parseLaunch(args []string) launchLine {
	var line launchLine
	for i := 1; i < len(args); i++ {
		if IsPlaceFile(args[i]) {
			line.target.PlaceFile = args[i]
		}
		if i+1 == len(args) || !strings.HasPrefix(args[i], "-") {
			continue
		}
		switch value := args[i+1]; strings.ToLower(strings.TrimLeft(args[i], "-")) {
		case "placeid":
			if id, err := place.ParseID(value); err == nil && id.Published() {
				line.target.PlaceID = id
			}
		case "task":
			line.playtest = map[string]place.DataModel{"StartServer": place.Server, "StartClient": place.Client}[value]
		case "parentpid":
			line.parentPID, _ = strconv.Atoi(value)
		}
	}
	return line
}

// IsPlaceFile reports whether a path has the extension of a place file.
func IsPlaceFile(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".rbxl") || strings.HasSuffix(path, ".rbxlx")
}
