package product

import (
	"os"
	"runtime"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/platform/layout"
	"studio-sidecar/platform/loginitem"
)

// loginCommand starts this hub, and opens no window.
func (p *Product) loginCommand() (loginitem.Command, error) {
	program, err := hubclient.LightBuild()
	// Windows would flash a console for the light build.
	if _, absent := os.Stat(layout.Window(program)); runtime.GOOS == "windows" && absent == nil {
		program = layout.Window(program)
	}
	return loginitem.Command{program, "start", "--state", string(p.dir)}, err
}
