package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
)

// LiveWarning is shown wherever an update is proposed.
const LiveWarning = "An update changes the asset in every live game that uses it."

// listedFiles is how many files a card names.
const listedFiles = 20

// Preview describes jobs for the one card that approves them all.
func Preview(jobs []queue.Job, describe func(opencloud.Creator) string) catalog.Preview {
	actions, creators, price := map[queue.Action]int{}, map[opencloud.Creator]bool{}, 0
	var files []catalog.Fact
	var warnings []string
	for _, job := range jobs {
		if job.Problem != nil {
			actions[""]++
			continue
		}
		actions[job.Action]++
		creators[job.Creator] = true
		price += job.MaxPrice
		files = append(files, catalog.Fact{Label: label(job), Value: fmt.Sprintf("%s (%d bytes)", job.Path, job.Size)})
		if job.Resend {
			warnings = append(warnings, "A file that got no reply before may now exist twice.")
		}
		if len(jobs) == 1 {
			warnings = append(warnings, job.Warnings...)
		}
	}
	preview := catalog.Preview{Summary: "Upload to Roblox: " + queue.Tally(
		[]int{actions[queue.Create], actions[queue.Update], actions[queue.Reuse], actions[queue.Link], actions[""]},
		"new", "to update", "unchanged", "to link", "refused")}
	for _, creator := range slices.Sorted(maps.Keys(creators)) {
		preview.Facts = append(preview.Facts, catalog.Fact{Label: "Creator", Value: describe(creator)})
	}
	if price > 0 {
		preview.Facts = append(preview.Facts, catalog.Fact{Label: "Price", Value: fmt.Sprintf("up to %d Robux", price)})
	}
	// Updates come first, because they are what can do harm.
	slices.SortStableFunc(files, func(a, b catalog.Fact) int { return rank(a) - rank(b) })
	preview.Facts = append(preview.Facts, files[:min(len(files), listedFiles)]...)
	if len(files) > listedFiles {
		preview.Facts = append(preview.Facts, catalog.Fact{Label: "And", Value: fmt.Sprintf("%d more", len(files)-listedFiles)})
	}
	if actions[queue.Create] > 0 {
		warnings = append(warnings, "Most assets can never be deleted.")
	}
	if actions[queue.Update] > 0 {
		warnings = append(warnings, LiveWarning)
	}
	preview.Warning = strings.Join(slices.Compact(warnings), " ")
	return preview
}

func rank(file catalog.Fact) int {
	return slices.IndexFunc([]string{"Update", "New", ""}, func(start string) bool { return strings.HasPrefix(file.Label, start) })
}

func label(job queue.Job) string {
	switch job.Action {
	case queue.Update:
		return fmt.Sprintf("Update %s %s", job.AssetType, job.Target)
	case queue.Create:
		return fmt.Sprintf("New %s %q", job.AssetType, job.Name)
	default:
		return fmt.Sprintf("Already %s %s", job.AssetType, job.Target)
	}
}
