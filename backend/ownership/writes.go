package ownership

import (
	"fmt"
	"slices"
	"strings"

	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
)

const mostNamed = 20

// InStudio refuses a change in Studio to any of these instances that is not Studio's. A nil path stands for none.
func (place Place) InStudio(targets ...paths.Path) error {
	for _, target := range targets {
		if owner := place.Instance(target.Names()); target != nil && owner.Class != Studio {
			return owner.Refusal(target.String())
		}
	}
	return nil
}

// Trespass says which of the scripts that code has changed were not Studio's to change, or is empty.
func (place Place) Trespass(changed []mirror.Pair) string {
	var named []string
	for _, pair := range changed {
		for _, script := range []*mirror.Script{pair.Before, pair.After} {
			if script == nil {
				continue
			}
			if owner := place.Instance(script.Route.Names()); owner.Class != Studio {
				named = append(named, fmt.Sprintf("%s (%s)", paths.OfRoute(script.Route), strings.TrimSuffix(string(owner.Class)+", "+owner.File, ", ")))
			}
		}
	}
	if named = slices.Compact(named); len(named) == 0 {
		return ""
	}
	if len(named) > mostNamed {
		named = append(named[:mostNamed], fmt.Sprintf("and %d more", len(named)-mostNamed))
	}
	return "This changed " + strings.Join(named, ", ") + " in Studio alone, and Rojo will overwrite that at its next sync. " +
		"Make the change on disk, with roblox_edit_scripts or roblox_files."
}
