package tray

import (
	"context"
	"strconv"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hub"
	"studio-sidecar/backend/settings"
)

func (s *session) controlsSection() section {
	return section{topics: []string{settings.Topic}, build: func(ctx context.Context) (part, error) {
		values, err := call[settings.Values](ctx, s, "settings_get", catalog.None{})
		controls := part{items: []item{
			{title: "Open Studio Sidecar", click: s.openWindow("")},
			{title: "Settings…", click: s.openWindow("settings")},
			{title: "Pause all agents", checked: &values.Paused, click: s.setPaused(!values.Paused)},
		}}
		if values.Paused {
			controls.state, controls.status = icon.Paused, "Agents are paused"
		}
		return controls, err
	}}
}

func (s *session) setPaused(paused bool) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		_, err := call[settings.Values](ctx, s, "settings_set", settings.SetInput{Key: "paused", Value: strconv.FormatBool(paused)})
		if paused {
			return "Agents are paused.", err
		}
		return "Agents can work again.", err
	}
}

func (s *session) quitSection() section {
	quit := func(context.Context) (string, error) {
		defer s.stop()
		return "", hub.MarkQuit(s.dir)
	}
	return section{topics: []string{queue.TopicBatch}, build: func(ctx context.Context) (part, error) {
		return part{items: []item{{title: s.quitTitle(ctx), click: quit}}}, nil
	}}
}
