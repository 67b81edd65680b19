package window

import (
	"os"
	"testing"

	"studio-sidecar/backend/statedir"
)

func TestSavedSize(t *testing.T) {
	const newer = `{"format":2,"width":2000,"height":900}`
	for saved, wantWidth := range map[string]int{
		`{"format":1,"width":1200,"height":800}`: 1200,
		`{"format":1,"width":3,"height":-1}`:     minWidth,
		`{"format":1,"wid`:                       1040,
		newer:                                    1040,
	} {
		dir := statedir.Dir(t.TempDir())
		if err := os.WriteFile(dir.Path(geometryFile), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		size := loadGeometry(dir)
		if size.Width != wantWidth || size.Height < minHeight {
			t.Errorf("%s opens at %+v, want a width of %d", saved, size, wantWidth)
		}
		size.Width = 1111
		if err := size.save(dir); err != nil {
			t.Fatal(err)
		}
		if rewritten := loadGeometry(dir).Width == 1111; rewritten == (saved == newer) {
			t.Errorf("%s: rewritten = %v", saved, rewritten)
		}
	}
}
