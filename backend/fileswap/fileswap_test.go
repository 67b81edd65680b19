package fileswap

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tree holds folders too, so that one left behind is noticed.
func tree(dir string) map[string]string {
	found := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return nil
	})
	return found
}

func text(content string) func() ([]byte, error) {
	return func() ([]byte, error) { return []byte(content), nil }
}

// prepare makes a folder with some files, and random changes to it.
func prepare(t *testing.T, random *rand.Rand) (db *store.DB, dir string, changes []Change) {
	db, dir = must(store.Open(filepath.Join(t.TempDir(), "db"))), t.TempDir()
	t.Cleanup(func() { _ = db.Close() })
	var existing []Change
	for i := range 6 {
		name := fmt.Sprintf("%c/%c/%d", 'a'+random.IntN(3), 'a'+random.IntN(2), i)
		change := Change{Path: name, Content: text("new " + name)}
		if kind := random.IntN(3); kind > 0 {
			existing = append(existing, Change{Path: name, Content: text(name)})
			if change.Expect = Sum([]byte(name)); kind == 2 {
				change.Content = nil
			}
		}
		changes = append(changes, change)
	}
	if err := must(Open(db)).Apply(t.Context(), dir, existing); err != nil {
		t.Fatal(err)
	}
	return db, dir, changes
}

func TestAKillAfterAnyFileIsRolledBackAtTheNextStart(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 21 {
		db, dir, changes := prepare(t, random)
		before, root := tree(dir), must(os.OpenRoot(dir))
		j := journal{Dir: dir, Staging: ".staging"}
		j.Entries = must(j.stage(t.Context(), root, changes))
		reached := journal{Staging: j.Staging, Entries: j.Entries[:round%(len(changes)+1)]}
		if err := errors.Join(must(Open(db)).journals.Put(dir, j), reached.swap(root), root.Close()); err != nil {
			t.Fatal(err)
		}
		must(Open(db))
		if after := tree(dir); !maps.Equal(after, before) {
			t.Fatalf("killed after %d files:\n%v\nwant\n%v", len(reached.Entries), after, before)
		}
	}
}

func TestAFileThatIsNotAsExpectedStopsEveryChange(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 10 {
		db, dir, changes := prepare(t, random)
		surprise := filepath.Join(dir, changes[random.IntN(len(changes))].Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(surprise), 0o755), os.WriteFile(surprise, []byte("someone's work"), 0o644)); err != nil {
			t.Fatal(err)
		}
		before := tree(dir)
		err := must(Open(db)).Apply(t.Context(), dir, changes)
		if after := tree(dir); !problem.Has(err, CodeChanged) || !maps.Equal(after, before) {
			t.Fatalf("%v:\n%v\nwant\n%v", err, after, before)
		}
	}
}
