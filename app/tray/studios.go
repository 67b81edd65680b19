package tray

import (
	"context"
	"fmt"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/opening"
	"studio-sidecar/backend/settings"
)

const (
	mostRecentPlaces = 10
	mostStubs        = 15
)

func (s *session) doctorSection() section {
	return section{topics: []string{inventory.Topic, settings.Topic, clients.Topic}, build: func(ctx context.Context) (part, error) {
		diagnosis, err := call[doctor.Diagnosis](ctx, s, "doctor_glance", catalog.None{})
		var health part
		if diagnosis.Places > 0 {
			health.state, health.status = icon.Fine, diagnosis.Summary
		} else if values, _ := call[settings.Values](ctx, s, "settings_get", catalog.None{}); values.UploadsOnly {
			health.state, health.status = icon.Fine, "Sidecar is running"
		}
		if len(diagnosis.Problems) == 0 || diagnosis.Problems[0].Severity == doctor.Info {
			return health, err
		}
		worst := diagnosis.Problems[0]
		if worst.Severity == doctor.Error {
			health.state, health.status = icon.NeedsYou, "Something needs fixing"
		}
		health.items = []item{{title: worst.Cause}, {title: "Show how to fix it…", click: s.openWindow("studios")}}
		return health, err
	}}
}

func (s *session) studiosSection() section {
	return section{topics: []string{inventory.Topic, opening.RecentTopic, settings.Topic}, build: func(ctx context.Context) (part, error) {
		overview, err := call[inventory.Overview](ctx, s, "roblox_list_studios", catalog.None{})
		if err != nil {
			return part{}, err
		}
		recent, err := call[opening.RecentPlaces](ctx, s, "roblox_list_recent_places", catalog.None{})
		items := append(s.studioItems(overview), s.openItem(recent.Places))
		if len(overview.MCPProcesses) > 0 {
			items = append(items, s.stubsItem(overview.MCPProcesses))
		}
		return part{items: items}, err
	}}
}

// studioItems leaves out memory and age, which would redraw the menu, and so close it, at every look.
func (s *session) studioItems(overview inventory.Overview) (items []item) {
	for _, w := range overview.Studios {
		line := item{title: w.State.Words() + ": " + w.Label(), key: fmt.Sprint(w.StudioID, w.PID), click: s.openWindow("studios")}
		if (w.ParentPID != 0 || w.ParentStudioID != "") && len(items) > 0 {
			parent := &items[len(items)-1]
			parent.click, parent.items = nil, append(parent.items, line)
		} else {
			items = append(items, line)
		}
	}
	return items
}

func (s *session) openItem(recent []opening.Place) item {
	menu := item{title: "Open a place"}
	for _, p := range recent[:min(len(recent), mostRecentPlaces)] {
		menu.items = append(menu.items, item{title: p.Label(), click: func(ctx context.Context) (string, error) {
			out, err := call[opening.Output](ctx, s, "roblox_open_place", opening.Input{PlaceID: p.PlaceID, PlaceFile: p.PlaceFile, WaitMs: new(0)})
			if out.AlreadyOpen {
				return p.Label() + " is already open.", err
			}
			return "Studio is opening " + p.Label() + ".", err
		}})
	}
	menu.items = append(menu.items, item{title: "By link or file…", click: s.openWindow("studios")})
	return menu
}

func (s *session) stubsItem(stubs []inventory.Stub) item {
	menu := item{title: fmt.Sprintf("StudioMCP processes (%d)", len(stubs))}
	orphans := 0
	for i, stub := range stubs {
		if stub.Orphaned && stub.Spare {
			orphans++
		}
		if i < mostStubs {
			started := stub.StartedAt.Local().Format("Jan 2 15:04")
			menu.items = append(menu.items, item{title: fmt.Sprintf("%s %d: %s, since %s", stub.Role, stub.PID, stub.Owner(), started)})
		}
	}
	if orphans > 0 {
		menu.items = append(menu.items, item{title: "End " + count(orphans, "orphan"), click: func(ctx context.Context) (string, error) {
			out, err := call[cleanup.Output](ctx, s, "roblox_cleanup_stubs", cleanup.Input{Orphans: true, Apply: true})
			return "Ended " + count(len(out.Terminated), "orphan") + ".", err
		}})
	}
	menu.items = append(menu.items, item{title: "Show all…", click: s.openWindow("studios")})
	return menu
}
