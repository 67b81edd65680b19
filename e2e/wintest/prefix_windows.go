package wintest

import (
	"os"
	"testing"
)

// InPrefix is a test that leaves its folders to go with the Wine prefix, because os.RemoveAll fails on Wine 8.
type InPrefix struct{ *testing.T }

// TempDir makes a folder that is never removed.
func (t InPrefix) TempDir() string {
	dir, err := os.MkdirTemp("", "sidecar")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
