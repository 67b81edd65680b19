package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// studioTests are the packages whose tests work in a simulated Studio and hold under every switch.
var studioTests = []string{"./e2e/places"}

// simulatorSwitch is an entry of "studiosim switches".
type simulatorSwitch struct {
	Name, Kindest string
	Values        []string
	// Outage marks values under which no work can be done. Tests of the diagnosis set those themselves.
	Outage bool
}

func matrix(names []string) error {
	if err := buildBinaries(); err != nil {
		return err
	}
	listing, err := shell{}.command(binary("studiosim"), "switches").Output()
	if err != nil {
		return err
	}
	var switches []simulatorSwitch
	if err := json.Unmarshal(listing, &switches); err != nil {
		return err
	}
	settings, err := matrixSettings(switches, names)
	if err != nil {
		return err
	}
	sh, err := withBinaries()
	if err != nil {
		return err
	}
	var steps []step
	for _, setting := range settings {
		steps = append(steps, step{setting, func() error {
			return sh.with(lightCgo(), "STUDIOSIM_SET="+setting).run(append([]string{"go", "test", "-count=1", "-vet=off"}, studioTests...)...)
		}})
	}
	return inTurn(steps...)
}

// matrixSettings returns name=value for each value of the named switches (none means all) but the kindest.
func matrixSettings(switches []simulatorSwitch, names []string) (settings []string, err error) {
	switches = slices.DeleteFunc(slices.Clone(switches), func(s simulatorSwitch) bool { return s.Outage })
	for _, name := range names {
		if !slices.ContainsFunc(switches, func(s simulatorSwitch) bool { return s.Name == name }) {
			return nil, fmt.Errorf("%q is no switch, or is an outage: %s switches lists them", name, binary("studiosim"))
		}
	}
	for _, s := range switches {
		for _, value := range s.Values {
			if value != s.Kindest && (len(names) == 0 || slices.Contains(names, s.Name)) {
				settings = append(settings, s.Name+"="+value)
			}
		}
	}
	return settings, nil
}
