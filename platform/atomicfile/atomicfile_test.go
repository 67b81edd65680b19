package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"studio-sidecar/platform/atomicfile"
)

func TestAFileIsReplacedThoughAnotherProgramIsReadingIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })
	if err := atomicfile.Write(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(path); string(data) != "new" {
		t.Fatalf("read %q, %v", data, err)
	}
}
