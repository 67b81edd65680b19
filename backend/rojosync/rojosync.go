// Package rojosync compares the scripts on disk with those in Studio, to report conflicts and to prove a sync.
package rojosync

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/rojoserve"
)

const (
	firstPause, longestPause = 50 * time.Millisecond, 500 * time.Millisecond
	// unservedWait is for a Rojo that someone runs on a port which we do not know.
	unservedWait = time.Second
	mostNamed    = 20
)

// Service offers the conflicts report.
type Service struct {
	Mirror   *mirror.Mirror
	Projects *projects.Service
	Servers  *rojoserve.Service
}

// conflicts reads the place's scripts once.
func (s *Service) conflicts(ctx context.Context, in place.Studio, mapping ownership.Mapping, only map[string]bool) ([]Conflict, error) {
	if mapping.Err != nil || !mapping.Tree.IsPlace() {
		return nil, mapping.Err
	}
	result, err := s.Mirror.Current(ctx, &catalog.Call{Studio: in})
	if err != nil {
		return nil, err
	}
	return compare(s.Mirror.Store, result.State, mapping, only), nil
}

// await gives Rojo time to bring the disk to Studio, and returns what still differs and what to do about it.
func (s *Service) await(ctx context.Context, in place.Studio, mapping ownership.Mapping, only map[string]bool) (left []Conflict, fix string, err error) {
	began := time.Now()
	if left, err = s.conflicts(ctx, in, mapping, only); len(left) == 0 {
		return nil, "", err
	}
	wait, fix := mapping.Project.SyncTimeout(), "Rojo is serving, so ask the person to connect its plugin in Studio, and to close any unsaved edit of these scripts."
	if server := s.Servers.Status(ctx, mapping.Project, mapping.File); !server.Serving() {
		wait, fix = min(wait, unservedWait), "Rojo is not serving this project at "+server.Address+". Start it with roblox_rojo, and ask the person to connect its plugin."
	}
	for pause := firstPause; len(left) > 0 && time.Since(began) < wait; pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return left, fix, ctx.Err()
		case <-time.After(pause):
		}
		left, err = s.conflicts(ctx, in, mapping, only)
	}
	return left, fix, err
}

// Require fails, naming the stale files, unless the scripts of call.Studio match the disk. It passes outside Rojo projects.
func (s *Service) Require(ctx context.Context, call *catalog.Call) error {
	for _, mapping := range s.Projects.Owners(call.Caller, call.Studio) {
		left, fix, err := s.await(ctx, call.Studio, mapping, nil)
		if err != nil {
			return err
		}
		if len(left) > 0 {
			return problem.Refuse("out_of_sync", "Studio's scripts do not match the disk: %s.", named(left)).
				WithFix("%s", fix).WithDetails(left[:min(len(left), mostNamed)])
		}
	}
	return nil
}

func named(conflicts []Conflict) string {
	var names []string
	for _, conflict := range conflicts[:min(len(conflicts), mostNamed)] {
		names = append(names, fmt.Sprintf("%s (%s)", cmp.Or(conflict.File, conflict.Path), conflict.Difference))
	}
	if more := len(conflicts) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// studiosOf returns the open Studios that a Rojo file syncs into, as far as the caller reaches.
func (s *Service) studiosOf(ctx context.Context, caller catalog.Caller, file project.RojoFile) (found []place.Studio, err error) {
	open, err := s.Mirror.Link.List(ctx)
	for _, candidate := range open {
		if !candidate.TestWindow && candidate.Unavailable == "" && caller.Reaches(candidate) && file.Places.Has(candidate) {
			found = append(found, candidate)
		}
	}
	return found, err
}

// diffOf gives both texts of a conflict.
func (s *Service) diffOf(conflict Conflict) catalog.Diff {
	onDisk, _ := os.ReadFile(conflict.origin)
	inStudio, _ := s.Mirror.Read(conflict.studioSource)
	return catalog.Diff{Path: cmp.Or(conflict.File, conflict.Path), Before: string(inStudio), After: rojo.SourceOf(onDisk)}
}
