package process

import (
	"os"
	"slices"
	"testing"

	"studio-sidecar/e2e/wintest"
)

func TestWindowTitlesAreFiledByProcess(t *testing.T) {
	const title = "Café 場所 - Roblox Studio"
	wintest.Window(t, title)
	// From another thread, where asking the window itself would wait for ever.
	titles := make(chan map[int][]string)
	go func() { titles <- WindowTitles() }()
	if got := (<-titles)[os.Getpid()]; !slices.Contains(got, title) {
		t.Errorf("got %q", got)
	}
}
