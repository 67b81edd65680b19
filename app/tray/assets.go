package tray

import (
	"context"
	"fmt"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
)

const recentBatches = 5

func (s *session) assetsSection() section {
	return section{topics: []string{queue.TopicBatch}, build: func(ctx context.Context) (part, error) {
		uploads := part{items: []item{{title: "Upload files…", click: s.openWindow("assets:pick")}}}
		recent, err := call[assets.Batches](ctx, s, "assets_batches", assets.BatchesInput{Limit: recentBatches})
		var verdicts []item
		for _, batch := range recent.Batches {
			title := fmt.Sprintf("%s: %s", batch.Time.Local().Format("Jan 2 15:04"), batch.Counts)
			verdicts = append(verdicts, item{title: title, key: batch.BatchID, click: s.openWindow("assets")})
		}
		if len(verdicts) > 0 {
			uploads.items = append(uploads.items, item{title: "Recent uploads", items: verdicts})
		}
		return uploads, err
	}}
}

// quitTitle says what a quit would leave unfinished.
func (s *session) quitTitle(ctx context.Context) string {
	// Quit must be there even when nothing else can be read.
	recent, _ := call[assets.Batches](ctx, s, "assets_batches", catalog.None{})
	active := 0
	for _, batch := range recent.Batches {
		active += batch.Counts.Active
	}
	if active == 0 {
		return "Quit"
	}
	return fmt.Sprintf("Quit (uploads go on at the next start: %d left)", active)
}
