package main

import (
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

const placeID = 4100

// session is an agent that may work, unasked, in one open place.
type session struct {
	*harness.World
	studio *harness.Studio
	agent  *harness.Agent
	hubPID int
}

// openPlace uses the kindest preset, in which a call takes no time beyond its work.
func openPlace(t harness.T, scriptsDir string) session {
	w := harness.New(t, harness.Kindest).Autonomous()
	s := session{World: w, studio: w.Studio(placeID, "--load", scriptsDir), agent: w.Agent(), hubPID: w.StartHub().Command.Process.Pid}
	guard(s.agent)
	return s
}

func guard(agent *harness.Agent) {
	harness.Must[struct{}](agent, "roblox_place_guard", harness.Args{"placeId": placeID})
}

func library(t harness.T) string {
	dir, err := toolbox.Library()
	harness.Check(t, err)
	return dir
}
