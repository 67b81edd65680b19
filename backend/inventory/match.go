package inventory

import (
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/place"
	"studio-sidecar/platform/process"
)

const titleSuffix = " - Roblox Studio"

// studioProcess is a running Studio with what is known of it.
type studioProcess struct {
	process.Info
	launchLine
	title string
	// offline means that it certainly has no connection to the broker.
	offline bool
}

// pairs remembers which process each studio_id belongs to. An id never moves to another process.
type pairs map[string]process.Info

// learn adds the matches that are certain. Nothing maps an id to a pid directly, so that takes either a title
// that fits one window alone, or one id and one process being all that is left.
// complete says that every program connected to the broker has been recognised.
func (known pairs) learn(attached []place.Studio, running []studioProcess, complete bool) {
	for _, testWindow := range []bool{false, true} {
		rows, candidates := known.unmatched(attached, running, testWindow)
		for _, row := range rows {
			fitting := filter(candidates, func(p studioProcess) bool { return p.title == "" || TitleFits(p.title, row) })
			if len(fitting) == 1 && fitsOnly(fitting[0].title, row, rows) {
				known[row.StudioID] = fitting[0].Info
			}
		}
		rows, candidates = known.unmatched(attached, running, testWindow)
		if complete && len(rows) == 1 && len(candidates) == 1 {
			known[rows[0].StudioID] = candidates[0].Info
		}
	}
}

func (known pairs) unmatched(attached []place.Studio, running []studioProcess, testWindow bool) ([]place.Studio, []studioProcess) {
	rows := filter(attached, func(row place.Studio) bool {
		_, matched := known[row.StudioID]
		return !matched && row.TestWindow == testWindow
	})
	candidates := filter(running, func(p studioProcess) bool {
		return !p.offline && (p.playtest != "") == testWindow && !known.holds(attached, p)
	})
	return rows, candidates
}

func (known pairs) holds(attached []place.Studio, p studioProcess) bool {
	return slices.ContainsFunc(attached, func(row place.Studio) bool { return known[row.StudioID].Same(p.Info) })
}

// TitleFits reports whether Studio would give this title to a window with the place.
func TitleFits(title string, row place.Studio) bool {
	shown, ok := strings.CutSuffix(title, titleSuffix)
	return ok && shown != "" && (shown == row.Name || row.File != "" && (shown == row.File || shown == filepath.Base(row.File)))
}

// fitsOnly reports whether the title fits this row and could not be any other's.
func fitsOnly(title string, row place.Studio, rows []place.Studio) bool {
	return TitleFits(title, row) && !slices.ContainsFunc(rows, func(other place.Studio) bool {
		return other.StudioID != row.StudioID && (other.Name == "" || TitleFits(title, other))
	})
}

// mainTitle picks the title of Studio's main window from among those of its panels and dialogs.
func mainTitle(titles []string) string {
	for _, title := range titles {
		if strings.HasSuffix(title, strings.TrimPrefix(titleSuffix, " - ")) {
			return title
		}
	}
	return ""
}

// windows joins both views: the attached Studios first, then the processes that no id is known for.
func (known pairs) windows(attached []place.Studio, running []studioProcess) []Window {
	var windows []Window
	for _, row := range attached {
		window := attachedWindow(row)
		if i := slices.IndexFunc(running, func(p studioProcess) bool { return known[row.StudioID].Same(p.Info) }); i >= 0 {
			window.describe(running[i])
		} else if _, matched := known[row.StudioID]; matched {
			window.State, window.Attached, window.Unavailable = StateUnavailable, false, "It is still listed, but has closed."
		}
		windows = append(windows, window)
	}
	for _, p := range running {
		if known.holds(attached, p) {
			continue
		}
		window := Window{State: StateNotAttached, TestWindow: p.playtest != ""}
		if rows, _ := known.unmatched(attached, nil, window.TestWindow); len(rows) > 0 && !p.offline {
			window.State = StateUnmatched
		}
		window.describe(p)
		windows = append(windows, window)
	}
	return underParents(windows)
}

func attachedWindow(row place.Studio) Window {
	window := Window{
		State: StateEdit, Attached: true, StudioID: row.StudioID, StudioName: row.Name, PlaceID: row.PlaceID, GameID: row.GameID,
		PlaceFile: row.File, Unavailable: row.Unavailable, TestWindow: row.TestWindow,
	}
	switch {
	case row.Playing || row.TestWindow:
		window.State = StatePlay
	case row.Unavailable != "":
		window.State = StateUnavailable
	}
	return window
}

func (w *Window) describe(p studioProcess) {
	w.PID, w.StartedAt, w.ExecutablePath, w.MemoryBytes = p.PID, p.StartedAt, p.Path, p.Memory
	w.WindowTitle, w.StartedWith, w.ParentPID = p.title, p.target, p.parentPID
}

// underParents puts each playtest window after the Studio that started it.
func underParents(windows []Window) []Window {
	parents := filter(windows, func(w Window) bool { return !w.TestWindow })
	children := make([][]Window, len(parents))
	var strays []Window
	for _, child := range filter(windows, func(w Window) bool { return w.TestWindow }) {
		isParent := func(w Window) bool {
			if child.ParentPID != 0 {
				return w.PID == child.ParentPID
			}
			return child.PlaceID != "" && w.PlaceID == child.PlaceID
		}
		if len(filter(parents, isParent)) != 1 {
			strays = append(strays, child)
			continue
		}
		i := slices.IndexFunc(parents, isParent)
		child.ParentPID, child.ParentStudioID = parents[i].PID, parents[i].StudioID
		children[i] = append(children[i], child)
	}
	ordered := []Window{}
	for i, parent := range parents {
		ordered = append(append(ordered, parent), children[i]...)
	}
	return append(ordered, strays...)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
