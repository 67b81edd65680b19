package extract

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"studio-sidecar/backend/filename"
)

// deepestFolder keeps paths inside macOS's limit. Scripts below it share that folder.
const deepestFolder = 600

// folder hands out the names in one folder of the snapshot.
type folder struct {
	path string
	// taken holds the folded names that this run has given out.
	taken map[string]bool
	// foreign holds what is on disk and not ours, by folded name.
	foreign map[string]fs.DirEntry
	// byInstance and byName hold the folders inside. Twin instances share one.
	byInstance, byName map[string]*folder
	// tried remembers the last "~n" for each name, so that many twins are not quadratic.
	tried map[string]int
}

// layout decides each script's file.
type layout struct {
	disk fs.FS
	// ours holds the previous snapshot's files and the folders above them.
	ours map[string]bool
	src  *folder
}

// assignFiles sets each readable script's File. A script that had one keeps it, and no foreign file's name is used.
// It returns what was listed before for each script, where anything was.
func assignFiles(disk fs.FS, scripts, previous []script) []*script {
	l := &layout{disk: disk, ours: map[string]bool{}}
	for _, old := range previous {
		for name := old.File; name != "."; name = path.Dir(name) {
			l.ours[name] = true
		}
	}
	l.src = l.open("src")
	before := pair(scripts, previous)
	for i, old := range before {
		if old != nil && !l.keep(&scripts[i], old.File) {
			before[i] = nil
		}
	}
	for i := range scripts {
		if before[i] == nil && scripts[i].source != "" {
			l.place(&scripts[i])
		}
	}
	return before
}

// pair finds each script's previous entry. Twins are told apart by content first, because removing one renumbers the rest.
func pair(scripts, previous []script) []*script {
	before := make([]*script, len(scripts))
	used := map[*script]bool{}
	for _, by := range []struct{ content, route bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		key := func(s script, hash string) [4]string {
			k := [4]string{s.Path, s.ClassName}
			if by.content {
				k[2] = hash[:min(len(hash), 32)]
			}
			if by.route {
				k[3] = s.Route
			}
			return k
		}
		free := map[[4]string][]*script{}
		for i := range previous {
			if old := &previous[i]; !used[old] {
				free[key(*old, old.SHA256)] = append(free[key(*old, old.SHA256)], old)
			}
		}
		for i, s := range scripts {
			if k := key(s, s.source); before[i] == nil && len(free[k]) > 0 {
				before[i], free[k] = free[k][0], free[k][1:]
				used[before[i]] = true
			}
		}
	}
	return before
}

func (l *layout) open(dir string) *folder {
	f := &folder{
		path: dir, taken: map[string]bool{}, foreign: map[string]fs.DirEntry{},
		byInstance: map[string]*folder{}, byName: map[string]*folder{}, tried: map[string]int{},
	}
	// A folder that cannot be listed has nothing to avoid, and the swap still replaces nothing unexpected.
	entries, _ := fs.ReadDir(l.disk, dir)
	for _, entry := range entries {
		if !l.ours[dir+"/"+entry.Name()] {
			f.foreign[filename.Fold(entry.Name())] = entry
		}
	}
	return f
}

func (l *layout) inside(parent *folder, name string) *folder {
	if parent.byName[name] == nil {
		parent.byName[name], parent.taken[filename.Fold(name)] = l.open(parent.path+"/"+name), true
	}
	return parent.byName[name]
}

// keep gives a script its previous file, unless that name would not be safe everywhere.
func (l *layout) keep(s *script, file string) bool {
	names := strings.Split(file, "/")[1:]
	if slices.ContainsFunc(names, func(name string) bool { return len(name) <= filename.LongestStem && filename.Safe(name, 1, "") != name }) {
		return false
	}
	at, leaf := l.src, names[len(names)-1]
	for depth, name := range names[:len(names)-1] {
		next := l.inside(at, name)
		if depth < len(s.segments)-1 && at.byInstance[s.segments[depth].Name] == nil {
			at.byInstance[s.segments[depth].Name] = next
		}
		at = next
	}
	if at.taken[filename.Fold(leaf)] {
		return false
	}
	at.taken[filename.Fold(leaf)], s.File = true, file
	return true
}

func (l *layout) place(s *script) {
	at, last := l.src, len(s.segments)-1
	for _, segment := range s.segments[:last] {
		if len(at.path) > deepestFolder {
			break
		}
		if at.byInstance[segment.Name] == nil {
			at.byInstance[segment.Name] = l.inside(at, at.claim(segment.Name, ""))
		}
		at = at.byInstance[segment.Name]
	}
	s.File = at.path + "/" + at.claim(s.segments[last].Name, filename.Extension(s.ClassName))
}

// claim returns the first free name. A new folder may be one that exists under exactly that name.
func (f *folder) claim(instanceName, extension string) string {
	first := filename.Fold(filename.Safe(instanceName, 1, extension))
	for {
		f.tried[first]++
		name := filename.Safe(instanceName, f.tried[first], extension)
		existing := f.foreign[filename.Fold(name)]
		shareable := existing == nil || (extension == "" && existing.IsDir() && existing.Name() == name)
		if shareable && !f.taken[filename.Fold(name)] {
			f.taken[filename.Fold(name)] = true
			return name
		}
	}
}
