package console

import (
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
)

// locator turns the full names in messages into paths and files. Names can hold dots, so it looks them up in the mirror.
type locator struct {
	index      *paths.Index
	byFullName map[string][]mirror.Route
	owners     ownership.Place
}

// Locate fills in where each warning and error was raised. It makes no call to Studio.
func (s *Service) Locate(call *catalog.Call, lines []Line) {
	var l *locator
	for i := range lines {
		line := &lines[i]
		raised := line.raisedAt()
		if raised.Script == "" || (line.Level != Error && line.Level != Warning) {
			continue
		}
		if l == nil {
			l = s.newLocator(call)
		}
		line.Location = l.locate(raised)
		for j, frame := range line.Stack {
			line.Stack[j] = l.locate(frame)
		}
	}
}

func (s *Service) newLocator(call *catalog.Call) *locator {
	l := &locator{byFullName: map[string][]mirror.Route{}, owners: s.Projects.Owners(call.Caller, call.Studio)}
	// Without a mirror, names are taken as they are written.
	if state, _, err := s.Mirror.Latest(call.Studio.Key()); err == nil {
		l.index = paths.NewIndex(state)
		for _, script := range state.Scripts() {
			name := strings.Join(namesOf(script.Route), ".")
			l.byFullName[name] = append(l.byFullName[name], script.Route)
		}
	}
	return l
}

func namesOf(route mirror.Route) (names []string) {
	for _, segment := range route.Segments() {
		names = append(names, segment.Name)
	}
	return names
}

func (l *locator) locate(at Location) Location {
	if !strings.Contains(at.Script, ".") {
		return at
	}
	candidates := originals(at.Script)
	names := strings.Split(candidates[0], ".")
	at.Script = "game." + candidates[0]
	for _, name := range candidates {
		if routes := l.byFullName[name]; len(routes) > 1 {
			// Studio does not say which twin it was.
			return at
		} else if len(routes) == 1 {
			at.Script, names = l.index.Text(routes[0]), namesOf(routes[0])
			break
		}
	}
	if owner := l.owners.Instance(names); owner.HasSource() {
		at.File = owner.File
	}
	return at
}

// originals lists where a running script may have been copied from, likeliest first.
func originals(fullName string) []string {
	parts := strings.SplitN(fullName, ".", 4)
	starters := map[string]string{"PlayerGui": "StarterGui", "PlayerScripts": "StarterPlayer.StarterPlayerScripts", "Backpack": "StarterPack"}
	switch {
	case parts[0] == "Players" && len(parts) == 4 && starters[parts[2]] != "":
		return []string{starters[parts[2]] + "." + parts[3]}
	case parts[0] == "Workspace" && len(parts) > 2:
		inCharacter := strings.Join(parts[2:], ".")
		return []string{fullName, "StarterPlayer.StarterCharacterScripts." + inCharacter, "StarterPack." + inCharacter}
	default:
		return []string{fullName}
	}
}
