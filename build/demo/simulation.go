package main

import (
	"os"
	"path/filepath"

	"studio-sidecar/app/icon"
	"studio-sidecar/e2e/harness"
)

const (
	gamePlaceID = 4100
	// keyOwner is the user whom the simulated Open Cloud gives every key to.
	keyOwner = "1000001"
)

// simulation is a throwaway home with a Studio that has the demo game open, Open Cloud, and a picture to upload.
type simulation struct {
	*harness.World
	picture string
}

func simulate(t harness.T) simulation {
	w := harness.New(t, "")
	w.Studio(gamePlaceID, "--game", "demo", "--name", "Demo game")
	w.StartCloud()

	picture := filepath.Join(w.Home, "art", "badge.png")
	harness.Check(t, os.Mkdir(filepath.Dir(picture), 0o700))
	harness.Check(t, os.WriteFile(picture, icon.PNG(icon.App(256)), 0o600))
	return simulation{w, picture}
}
