package files

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

const (
	pointPrefix = "files-"
	keptFor     = 30 * 24 * time.Hour
	keptBytes   = 256 << 20
	keptPoints  = 1000
)

// IsPoint reports whether a checkpoint id is that of a file transaction.
func IsPoint(id string) bool { return strings.HasPrefix(id, pointPrefix) }

// Summary says who made a transaction, and when.
type Summary struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	Tool   string    `json:"tool"`
	Label  string    `json:"label"`
	// Undone is set by List.
	Undone bool `json:"undone,omitempty"`
}

// Point is the restore point of one transaction.
type Point struct {
	Summary
	Project string `json:"project"`
	// Undoes is the point that this transaction took back.
	Undoes string      `json:"undoes,omitempty"`
	Files  []PointFile `json:"files"`
	Bytes  int         `json:"bytes"`
	// Pending is set until the transaction is known to have been applied.
	Pending bool `json:"pending,omitempty"`
}

// PointFile holds a file's SHA-256 before and after; each is empty for no file.
type PointFile struct {
	Path   string      `json:"path"`
	Before string      `json:"before,omitempty"`
	After  string      `json:"after,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
}

// Points keeps the restore points, each with its own copy of the contents.
type Points struct {
	db       *store.DB
	points   store.Table[Point]
	contents store.Table[[]byte]
}

// OpenPoints is called after interrupted swaps have been rolled back, and drops the points of those.
func OpenPoints(db *store.DB) (*Points, error) {
	p := &Points{db: db, points: store.NewTable[Point](db, "file-points"), contents: store.NewBytesTable(db, "file-contents")}
	all, err := p.points.All("")
	for _, point := range all {
		if point.Pending {
			p.settle(point, slices.ContainsFunc(point.Files, func(file PointFile) bool { return sumAt(point.Project, file.Path) != file.Before }))
		}
	}
	return p, err
}

func sumAt(dir, path string) string {
	content, err := os.ReadFile(filepath.Join(dir, path))
	if err != nil {
		return ""
	}
	return fileswap.Sum(content)
}

func (p *Points) begin(id string, t *Transaction, changes []*change) (Point, error) {
	point := Point{Project: t.project.Dir, Undoes: t.undoes, Pending: true}
	point.Summary = Summary{ID: id, Time: time.Now(), Client: t.call.Caller.Client, Tool: t.call.Tool, Label: t.label}
	err := p.db.Update(func(tx store.Tx) (err error) {
		for _, c := range changes {
			file := PointFile{Path: c.path, Before: c.before.sum(), After: c.after.sum()}
			if c.before != nil {
				file.Mode = c.before.mode
			}
			point.Files = append(point.Files, file)
			for _, kept := range []*version{c.before, c.after} {
				if kept != nil {
					point.Bytes += len(kept.content)
					err = errors.Join(err, p.contents.In(tx).Put(id+"/"+kept.sum(), kept.content))
				}
			}
		}
		return errors.Join(err, p.points.In(tx).Put(id, point))
	})
	return point, err
}

// settle keeps or drops a pending point, and prunes old ones. If it fails, the next start settles the point.
func (p *Points) settle(point Point, applied bool) {
	dropped := []Point{point}
	if applied {
		dropped, point.Pending = p.expired(), false
	}
	err := p.db.Update(func(tx store.Tx) error {
		err := p.points.In(tx).Put(point.ID, point)
		for _, old := range dropped {
			err = errors.Join(err, p.remove(tx, old))
		}
		return err
	})
	if err != nil {
		slog.Error("restore point not settled", "id", point.ID, "error", err)
	}
}

func (p *Points) expired() (old []Point) {
	all, _ := p.List("")
	size := 0
	for i, point := range all {
		if size += point.Bytes; size > keptBytes || i >= keptPoints || time.Since(point.Time) > keptFor {
			old = append(old, point)
		}
	}
	return old
}

func (p *Points) remove(tx store.Tx, point Point) error {
	err := p.points.In(tx).Delete(point.ID)
	for _, file := range point.Files {
		err = errors.Join(err, p.contents.In(tx).Delete(point.ID+"/"+file.Before), p.contents.In(tx).Delete(point.ID+"/"+file.After))
	}
	return err
}

// List returns a project's points, or with "" everyone's, newest first.
func (p *Points) List(dir string) ([]Point, error) {
	all, err := p.points.All("")
	all = slices.DeleteFunc(all, func(point Point) bool { return point.Pending || dir != "" && point.Project != dir })
	slices.SortFunc(all, func(a, b Point) int { return b.Time.Compare(a.Time) })
	undone := map[string]bool{}
	for i, point := range all {
		all[i].Undone = undone[point.ID]
		undone[point.Undoes] = undone[point.Undoes] || !all[i].Undone
	}
	return all, err
}

// Remove drops a point.
func (p *Points) Remove(point Point) error {
	return p.db.Update(func(tx store.Tx) error { return p.remove(tx, point) })
}

// Diff returns one of a point's files, before and after.
func (p *Points) Diff(point Point, file PointFile) (catalog.Diff, error) {
	before, beforeErr := p.read(point, file.Before, 0)
	after, afterErr := p.read(point, file.After, 0)
	return catalog.Diff{Path: file.Path, Before: before.text(), After: after.text()}, errors.Join(beforeErr, afterErr)
}

// Get returns one point.
func (p *Points) Get(id string) (Point, error) {
	point, found, err := p.points.Get(id)
	if err == nil && !found {
		err = problem.Refuse("no_checkpoint", "There is no restore point %q for files. They are kept for 30 days.", id).WithFix("roblox_project lists the latest.")
	}
	return point, err
}

// read returns a stored content by its sum, verified.
func (p *Points) read(point Point, sum string, mode fs.FileMode) (*version, error) {
	if sum == "" {
		return nil, nil
	}
	content, _, err := p.contents.Get(point.ID + "/" + sum)
	if err == nil && fileswap.Sum(content) != sum {
		err = problem.New("state_unreadable", "The restore point %s is damaged.", point.ID)
	}
	return &version{content, mode}, err
}
