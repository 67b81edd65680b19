package window

import (
	"encoding/json"
	"os"

	"studio-sidecar/backend/statedir"
	"studio-sidecar/platform/atomicfile"
)

const (
	geometryFile   = "window.json"
	geometryFormat = 1
	minWidth       = 900
	minHeight      = 600
)

// geometry is the window's size when it was last closed.
type geometry struct {
	Format    int  `json:"format"`
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// loadGeometry gives the default size in place of one that cannot be read.
func loadGeometry(dir statedir.Dir) geometry {
	var saved geometry
	data, err := os.ReadFile(dir.Path(geometryFile))
	if err == nil && json.Unmarshal(data, &saved) == nil && saved.Format == geometryFormat {
		saved.Width, saved.Height = max(saved.Width, minWidth), max(saved.Height, minHeight)
		return saved
	}
	return geometry{Format: max(saved.Format, geometryFormat), Width: 1040, Height: 700}
}

// save leaves the file of a newer version as it is.
func (g geometry) save(dir statedir.Dir) error {
	if g.Format > geometryFormat {
		return nil
	}
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return atomicfile.Write(dir.Path(geometryFile), data, 0o600)
}
