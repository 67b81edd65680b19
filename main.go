// Studio Sidecar connects AI agents to Roblox Studio safely, and uploads assets.
package main

import (
	"os"

	"studio-sidecar/app"
)

func main() { os.Exit(app.Main()) }
