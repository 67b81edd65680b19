package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/e2e/harness"
)

const (
	createsInWindow = 120
	// rateWindow is a third of Roblox's minute. Latency and processing are not scaled, so they weigh three times more.
	rateWindow = 20 * time.Second
)

// spriteFolder writes pictures that all differ and all have transparent pixels to bleed.
func spriteFolder(t harness.T, files, side int) string {
	dir, random := t.TempDir(), rand.NewChaCha8([32]byte{})
	for n := range files {
		sprite := image.NewNRGBA(image.Rect(0, 0, side, side))
		_, _ = random.Read(sprite.Pix[:len(sprite.Pix)/4])
		var encoded bytes.Buffer
		harness.Check(t, png.Encode(&encoded, sprite))
		harness.Check(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("sprite-%d.png", n)), encoded.Bytes(), 0o600))
	}
	return dir
}

func cloudWorld(t harness.T, flags ...string) (*harness.World, *harness.Cloud) {
	w := harness.New(t, "")
	cloud := w.StartCloud(flags...)
	w.StartHub()
	w.Setenv("ROBLOX_API_KEY", "benchmark")
	return w, cloud
}

func timedUpload(w *harness.World, command ...string) (queue.Counts, time.Duration) {
	started := time.Now()
	printed := w.MustCLI(append(command, "--yes", "--json")...)
	var result struct{ Counts queue.Counts }
	harness.Check(w.T, json.Unmarshal([]byte(printed), &result))
	return result.Counts, time.Since(started)
}

func uploadImages(t harness.T) []row {
	const files = 300
	w, cloud := cloudWorld(t, "--rate-window", rateWindow.String(), "--latency", "100ms", "--processing", "1.4s")
	dir := spriteFolder(t, files, 256)
	counts, elapsed := timedUpload(w, "assets", "sync", dir)
	first := cloud.Stats()
	if counts.Created != files || len(first.Assets) != files {
		t.Fatalf("%s, and the cloud has %d assets", counts, len(first.Assets))
	}
	_, again := timedUpload(w, "assets", "sync", dir)
	// A drop asks Roblox about each asset, and reads have a rate limit too, which is not what is measured here.
	cloud.Set(harness.Args{"rate-window": "1s"})
	if counts, _ := timedUpload(w, "upload", dir); counts.Deduplicated != files {
		t.Fatalf("the second upload gave %s", counts)
	}
	last := cloud.Stats()
	floor := (files - 1) / createsInWindow * rateWindow
	return []row{
		atMost("Upload 300 images: time over the rate limit's floor", 100*(elapsed-floor).Seconds()/floor.Seconds(), 15, percent).against(floor.String()),
		{work: "  in all; replies of 429", measured: fmt.Sprintf("%.1f s; %d", elapsed.Seconds(), first.RateLimited)},
		atMost("The same again, synced and then dropped: uploads", last.Calls["create"]+last.Calls["update"]-first.Calls["create"], 0, count),
		{work: "  the sync's time", measured: milliseconds.of(inMilliseconds(again))},
	}
}

func uploadTenfold(t harness.T) []row {
	const files = 1000
	w, _ := cloudWorld(t, "--rate-window", "1s")
	counts, elapsed := timedUpload(w, "assets", "sync", spriteFolder(t, files, 256))
	if counts.Created != files {
		t.Fatalf("%s", counts)
	}
	return []row{
		atMost("Upload 1,000 images at 120 a second: hub's peak memory", peakMiB(t, w.StartHub().Command.Process.Pid), 300, mebibytes),
		{work: "  in all", measured: fmt.Sprintf("%.1f s", elapsed.Seconds())},
	}
}
