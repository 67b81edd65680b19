package history

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openEmpty(t *testing.T) *History {
	dir := statedir.Dir(t.TempDir())
	db := must(store.Open(dir.Path("state.db")))
	t.Cleanup(func() { _ = db.Close() })
	return must(Open(dir, &events.Bus{}, &mirror.Mirror{Store: mirror.NewStore(db)}))
}

func (h *History) stored(text string) string {
	hash := luau.Hash([]byte(text))
	return must(hash, h.Mirror.Write(map[string][]byte{hash: []byte(text)}))
}

func (h *History) reopened() string {
	var ids []string
	for _, point := range must(Open(h.dir, h.bus, h.Mirror)).Points("") {
		ids = append(ids, point.ID)
	}
	return strings.Join(ids, " ")
}

func TestPruningKeepsExactlyWhatTheRemainingPointsNeed(t *testing.T) {
	h, needs := openEmpty(t), map[string][]string{}
	for i, id := range []string{"ancient", "older", "newest"} {
		source, blob := h.stored("source of "+id), h.stored("subtree of "+id)
		listing := h.stored(fmt.Sprintf("Workspace/A\t%s\t1\t%s\n", source, h.stored("{}")))
		state, record := h.stored(listing+"\n"), h.stored(fmt.Sprintf(`{"undo":[{"kind":"unpack","blob":%q}]}`, blob))
		needs[id] = []string{source, blob, listing, state, record}
		must(0, h.put(Point{ID: id, Time: time.Now().Add(time.Duration(i-2) * time.Hour), Before: state, After: state, Record: record}))
	}
	needs["no point"] = []string{h.stored("an old draft")}
	for _, c := range []struct {
		most limits
		want string
	}{
		{limits{age: 90 * time.Minute, bytes: 1 << 20, steps: 9}, "newest older"},
		{limits{age: 90 * time.Minute, bytes: 1, steps: 9}, "newest"},
	} {
		if pruned := must(h.prune(c.most)); !pruned || h.reopened() != c.want {
			t.Fatalf("kept %q, want %q", h.reopened(), c.want)
		}
		for id, hashes := range needs {
			for i, hash := range hashes {
				if h.Mirror.Has(hash) != strings.Contains(c.want, id) {
					t.Errorf("keeping %q, piece %d of %s is stored: %v", c.want, i, id, h.Mirror.Has(hash))
				}
			}
		}
	}
	if _, _, err := h.Mirror.Latest("place:1"); err != nil || must(h.prune(limits{})) {
		t.Errorf("pruned while the mirror was in use (%v)", err)
	}
}

func TestTheLogSurvivesATornLineAndRefusesANewerFormat(t *testing.T) {
	h := openEmpty(t)
	must(0, os.WriteFile(h.dir.Path(logFile), []byte(`{"format":1,"id":"first","before":"a"}`+"\n"+`{"format":1,"id":"to`), 0o600))
	must(0, h.put(Point{ID: "second", Before: "a"}))
	if got := h.reopened(); got != "second first" {
		t.Errorf("got %q", got)
	}
	must(0, os.WriteFile(h.dir.Path(logFile), []byte(`{"format":2}`), 0o600))
	if _, err := Open(h.dir, h.bus, h.Mirror); !problem.Has(err, "newer_format") {
		t.Errorf("got %v", err)
	}
}
