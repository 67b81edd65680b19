package project

import (
	"slices"
	"strconv"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rojo"
)

// Places returns those that a connection to the project may reach. The error says why they cannot be known.
func (p *Project) Places() (place.Set, error) {
	all, inherited := place.Set{}, false
	for _, file := range p.Rojo {
		if file.Err != nil {
			return place.Set{Closed: true}, file.Err
		}
		inherited = inherited || !file.any()
		all.Closed = all.Closed || file.Places.Closed
		all.Targets = append(all.Targets, file.Places.Targets...)
		all.Blocked = append(all.Blocked, file.Places.Blocked...)
	}
	// What one Rojo file blocks may be another's own place.
	all.Blocked = slices.DeleteFunc(all.Blocked, func(id place.ID) bool { return slices.Contains(all.Targets, place.Target{PlaceID: id}) })
	if !inherited && p.Config.any() {
		all.Closed, all.Targets = true, append(all.Targets, p.targets(p.Config.NamedPlaces)...)
	}
	return all, nil
}

func (n NamedPlaces) any() bool { return len(n.PlaceIDs)+len(n.PlaceFiles) > 0 }

func (p *Project) targets(named NamedPlaces) (targets []place.Target) {
	for _, written := range named.PlaceIDs {
		id, _ := place.ParseID(string(written))
		targets = append(targets, place.Target{PlaceID: id})
	}
	for _, file := range named.PlaceFiles {
		targets = append(targets, place.Target{PlaceFile: p.Path(file)})
	}
	return targets
}

// placesOf narrows the places that we name for a Rojo file to those that Rojo's plugin would connect.
func (p *Project) placesOf(file RojoFile) place.Set {
	named := file.NamedPlaces
	if !named.any() {
		named = p.Config.NamedPlaces
	}
	places := place.Set{Closed: named.any(), Targets: p.targets(named)}
	if file.Content == nil {
		return places
	}
	served := idsOf(file.Content.ServePlaceIDs)
	if served != nil && !places.Closed {
		places.Closed = true
		for _, id := range served {
			places.Targets = append(places.Targets, place.Target{PlaceID: id})
		}
	}
	places.Blocked = idsOf(file.Content.BlockedPlaceIDs)
	places.Targets = slices.DeleteFunc(places.Targets, func(target place.Target) bool {
		unserved := served != nil && target.PlaceID != "" && !slices.Contains(served, target.PlaceID)
		return unserved || slices.Contains(places.Blocked, target.PlaceID)
	})
	return places
}

func idsOf(numbers []uint64) []place.ID {
	if numbers == nil {
		return nil
	}
	ids := make([]place.ID, len(numbers))
	for i, number := range numbers {
		ids[i] = place.ID(strconv.FormatUint(number, 10))
	}
	return ids
}

// Claimed returns the places whose ownership the file decides for every client.
func (f RojoFile) Claimed() place.Set {
	claimed := place.Set{Closed: true, Blocked: f.Places.Blocked}
	// Every local file has the id 0, so it claims none of them.
	for _, target := range f.Places.Targets {
		if target.PlaceID != "0" {
			claimed.Targets = append(claimed.Targets, target)
		}
	}
	// Rojo gives its placeId to whichever place connects.
	if f.Content != nil && f.Content.PlaceID != 0 && !f.Places.Closed {
		claimed.Targets = append(claimed.Targets, place.Target{PlaceID: idsOf([]uint64{f.Content.PlaceID})[0]})
	}
	return claimed
}

// ServePort is where the file's rojo serve listens.
func (f RojoFile) ServePort() int {
	switch {
	case f.Port != 0:
		return int(f.Port)
	case f.Content != nil && f.Content.ServePort != 0:
		return int(f.Content.ServePort)
	default:
		return rojo.DefaultPort
	}
}
