// Package history keeps the restore points that writes make.
package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/statedir"
)

const format = 1

// Point is a place's scripts as they were before a write. Its id is the call's.
type Point struct {
	Format  int          `json:"format"`
	ID      string       `json:"id"`
	Time    time.Time    `json:"time"`
	Client  string       `json:"client"`
	Tool    string       `json:"tool"`
	Place   place.Studio `json:"place"`
	StateID string       `json:"stateId"`
	// LeftOut names the scripts that kept changing, which the point may hold an older text of.
	LeftOut []mirror.Route `json:"leftOut,omitempty"`
}

// Points appends to a log, in which a later line replaces an earlier one with the same id.
// The states are flushed already, so a point costs a write but no wait for the disk.
type Points struct {
	Dir statedir.Dir
	mu  sync.Mutex
}

// Before returns the mirror hook that records a call's restore point before each send.
func (p *Points) Before(call *catalog.Call) func(mirror.Checked) error {
	return func(checked mirror.Checked) error {
		err := p.append(Point{
			Format: format, ID: call.ID, Time: time.Now(), Client: call.Caller.Client, Tool: call.Tool,
			Place: call.Studio, StateID: checked.State.ID, LeftOut: checked.LeftOut,
		})
		if err != nil {
			return fmt.Errorf("nothing ran, because no restore point could be stored: %w", err)
		}
		return nil
	}
}

func (p *Points) append(point Point) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	file, err := os.OpenFile(p.Dir.Path("restore-points.jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(point), file.Close())
}
