package studio

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"studiosim/options"
)

// RunInstalled runs Studio under Roblox's executable name, with Roblox's arguments.
func RunInstalled(executable string, args []string) error {
	o, err := options.Beside(executable)
	if err != nil {
		return err
	}
	l := launch{Options: o, installDir: filepath.Dir(executable)}
	l.place, l.testSide = parseRobloxArguments(args)
	l.place.name = o.Names[strconv.FormatInt(l.place.placeID, 10)]
	return l.serve()
}

// parseRobloxArguments never complains: like Studio, it falls back on the start page.
func parseRobloxArguments(args []string) (p place, testSide string) {
	startPage := place{closed: true}
	if len(args) == 1 {
		args = []string{"--task", "EditFile", "--localPlaceFile", args[0]}
	}
	values := map[string]string{}
	for ; len(args) >= 2 && strings.HasPrefix(args[0], "-"); args = args[2:] {
		values[strings.ToLower(strings.TrimLeft(args[0], "-"))] = args[1]
	}
	if len(args) > 0 {
		return startPage, ""
	}
	if intent, given := values["launchintentstring"]; given && json.Unmarshal([]byte(intent), &values) != nil {
		return startPage, ""
	}
	placeID, _ := strconv.ParseInt(values["placeid"], 10, 64)
	universeID, _ := strconv.ParseInt(values["universeid"], 10, 64)
	switch task := values["task"]; {
	case task == "StartServer" || task == "StartClient":
		return place{placeID: placeID, universeID: universeID}, strings.TrimPrefix(task, "Start")
	case task == "EditFile" && isPlaceFile(values["localplacefile"]):
		return place{file: values["localplacefile"]}, ""
	case placeID <= 0 || universeID <= 0:
	case task == "EditPlace", task == "EditPlaceRevision" && values["placeversion"] != "":
		return place{placeID: placeID, universeID: universeID}, ""
	}
	return startPage, ""
}

func isPlaceFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && filepath.IsAbs(path)
}
