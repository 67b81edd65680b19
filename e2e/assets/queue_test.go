package assets_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/e2e/harness"
)

func (d *desk) hubPID() int {
	address, running := hubclient.Running(d.State)
	if !running {
		d.t.Fatal("no hub is running")
	}
	return address.PID
}

func (d *desk) status(code int, batch ...string) queue.Batch {
	d.t.Helper()
	return run[queue.Batch](d, code, append([]string{"assets", "status", "--wait"}, batch...)...)
}

func TestKillingTheHubAtRandomMakesNoDuplicateAndLosesNoId(t *testing.T) {
	const files = 200
	d := newDesk(t, "--latency", "40ms", "--processing", "100ms", "--rate-window", "2s")
	d.pictures(files)
	d.Start(d.Sidecar("upload", d.art, "--yes"))
	random := rand.New(rand.NewPCG(4, 200))
	for progress := 0; ; {
		// Progress is counted in requests, so that kills fall in the sending and in the polling.
		if progress += 5 + random.IntN(50); progress > files+files/3 {
			break
		}
		harness.Eventually(t, "the batch goes on", func() bool { return d.calls("create")+d.calls("poll") >= progress })
		time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
		d.StartHub().Kill()
		d.Start(d.Sidecar("assets", "status", "--wait"))
	}
	var batch queue.Batch
	must(t, json.Unmarshal([]byte(d.CLI("assets", "status", "--wait", "--json").Stdout), &batch))
	equal(t, "rows with a verdict", batch.Counts.Created+batch.Counts.Indeterminate, files)
	t.Logf("%s", batch.Counts)

	// Asking for the same again must not send what may have arrived.
	before := d.calls("create")
	d.CLI("upload", d.art, "--yes")
	equal(t, "uploads on a second run", d.calls("create"), before)

	rowOf := map[string]queue.Row{}
	for _, row := range batch.Rows {
		content, err := os.ReadFile(row.Path)
		must(t, err)
		rowOf[fmt.Sprintf("%x", sha256.Sum256(content))] = row
	}
	seen, matched := map[string]bool{}, 0
	for _, asset := range d.cloud.Stats().Assets {
		row := rowOf[asset.SHA256]
		switch {
		case seen[asset.SHA256]:
			t.Errorf("%s was uploaded twice", row.Path)
		case row.Asset != nil && row.Asset.AssetID == asset.AssetID:
			matched++
		case asset.Polled || row.Verdict != queue.Indeterminate:
			t.Errorf("%s lost its id %s: %+v", row.Path, asset.AssetID, row)
		}
		seen[asset.SHA256] = true
	}
	equal(t, "ids", matched, batch.Counts.Created)
	if batch.Counts.Created < files/2 {
		t.Errorf("only %s", batch.Counts)
	}
	copies, _ := os.ReadDir(d.State.Path("uploads"))
	equal(t, "copies left", len(copies), 0)
}

func TestAfterACrashTheOperationIsPolledAndNothingIsSentAgain(t *testing.T) {
	d := newDesk(t, "--processing", "1h")
	d.Start(d.Sidecar("upload", d.write("a.png", picture(1)), "--yes"))
	harness.Eventually(t, "polling starts", func() bool { return d.calls("poll") > 0 })
	d.StartHub().Kill()
	d.cloud.Set(args{"processing": "0s"})
	equal(t, "id", d.status(0).Rows[0].Asset.AssetID, d.cloud.Stats().Assets[0].AssetID)
	equal(t, "uploads", d.calls("create"), 1)
}

func TestALostReplyIsIndeterminateAndIsSentAgainOnlyOnThePersonsWord(t *testing.T) {
	for name, fault := range map[string]args{
		"dropped":    {"drop": true},
		"500":        {"status": 500, "body": args{"code": "INTERNAL", "message": "Internal error"}},
		"proxy page": {"status": 504, "body": "<html>Gateway Timeout</html>"},
		"empty 200":  {"status": 200, "body": args{}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			fault["endpoint"], fault["act"] = "create", true
			d.cloud.Faults(fault)
			file := d.write("a.png", picture(1))
			first := d.uploadOne(queue.Indeterminate, file)
			says(t, first.Message, "may exist")
			d.uploadOne(queue.Indeterminate, d.write("copy.png", picture(1)))
			d.agent().Fails("earlier_attempt", "roblox_upload_asset", args{"filePath": file})
			equal(t, "uploads", d.calls("create"), 1)

			equal(t, "created", run[queue.Batch](d, 0, "assets", "retry", first.BatchID, "--resend").Counts.Created, 1)
			d.uploadOne(queue.Deduplicated, file)
			equal(t, "uploads", d.calls("create"), 2)
		})
	}
}

func TestAnAssetFoundAfterALostReplyCanBeLinked(t *testing.T) {
	d := newDesk(t)
	d.cloud.Faults(args{"endpoint": "create", "act": true, "drop": true})
	file := d.write("theme.ogg", sound(1))
	d.uploadOne(queue.Indeterminate, file)
	id := d.cloud.Stats().Assets[0].AssetID
	d.uploadOne(queue.Deduplicated, file, "--link", "https://create.roblox.com/store/asset/"+id)
	equal(t, "id", d.uploadOne(queue.Deduplicated, file).Asset.AssetID, id)
	equal(t, "writes", d.calls("create")+d.calls("update"), 1)
}

func TestAnOperationThatNeverEndsStopsAtTheDeadlineAndKeepsItsId(t *testing.T) {
	d := newDesk(t)
	file := d.write("bad.flac", []byte("fLaC"))
	row := d.uploadOne(queue.Indeterminate, file, "--patience", "1s")
	says(t, row.Message, "has not finished with it in 1s", "Operation "+row.OperationID()+" is still followed")
	equal(t, "operation", d.uploadOne(queue.Indeterminate, file, "--patience", "1s").OperationID(), row.OperationID())
	equal(t, "uploads", d.calls("create"), 1)
}

func TestAnOperationWithoutDoneIsPendingAndShowsItsElapsedTime(t *testing.T) {
	d := newDesk(t, "--processing", "1h")
	d.Start(d.Sidecar("upload", d.write("a.png", picture(1)), "--yes"))
	harness.Eventually(t, "it is polled again", func() bool { return d.calls("poll") > 1 })
	batch, err := hubclient.Call[queue.Batch](t.Context(), d.Person(), "assets_batch", args{"wait": true}, hubclient.Hooks{
		Progress: func(progress catalog.Progress) {
			if strings.Contains(progress.Text, "0 of 1 done after") {
				d.cloud.Set(args{"processing": "0s"})
			}
		},
	})
	must(t, err)
	equal(t, "verdict", batch.Rows[0].Verdict, queue.Created)
}

func TestASlowOperationIsFollowedInTheBackground(t *testing.T) {
	d := newDesk(t, "--processing", "1h")
	d.uploadOne(queue.Indeterminate, d.write("heavy.fbx", model(1)), "--patience", "1s")
	d.cloud.Set(args{"processing": "0s"})
	harness.Eventually(t, "the asset appears", func() bool { return d.CLI("assets", "status").Code == 0 })
	equal(t, "library", run[assets.Found](d, 0, "assets", "list").Total, 1)
}

func TestAFailedPollIsNotAFailedUpload(t *testing.T) {
	d := newDesk(t)
	d.cloud.Faults(
		args{"endpoint": "poll", "status": 429, "headers": args{"retry-after": "1"}},
		args{"endpoint": "poll", "status": 404}, args{"endpoint": "poll", "drop": true}, args{"endpoint": "poll", "status": 502},
	)
	d.uploadOne(queue.Created, d.write("a.png", picture(1)))
	equal(t, "uploads", d.calls("create"), 1)
}

func TestAFailedOperationShowsRobloxsReasonWhereverItIs(t *testing.T) {
	d := newDesk(t)
	// The header is that of a glTF with a byte order mark, which the simulated importer does not take.
	file := d.write("a.gltf", []byte("\ufeff{}"))
	says(t, d.uploadOne(queue.Failed, file).Message, "InvalidModel")
	d.cloud.Set(args{"error-in-response": true})
	says(t, d.uploadOne(queue.Failed, file).Message, "InvalidModel")
	d.cloud.Faults(args{"endpoint": "create", "status": 200, "body": args{"errors": []args{{"code": 3, "message": "Not today"}}}})
	says(t, d.uploadOne(queue.Failed, file).Message, "Not today")
}

func TestAccountLevelErrorsHaltTheQueueAndSayWhy(t *testing.T) {
	for reason, flag := range map[string]string{"User is moderated": "user-moderated", "Scope not authorized": "read-only-key", "as Group 5": "strict-creators"} {
		t.Run(flag, func(t *testing.T) {
			d := newDesk(t, "--"+flag)
			d.pictures(30)
			batch := d.upload(1, d.art, "--group", "5")
			equal(t, "held", batch.Counts.Held, 30)
			says(t, batch.Rows[29].Message, reason)
			if sent := d.calls("create"); sent > 2*opencloud.Parallel {
				t.Errorf("%d requests were sent", sent)
			}
			d.cloud.Set(args{flag: false})
			equal(t, "created", run[queue.Batch](d, 0, "assets", "retry").Counts.Created, 30)
		})
	}
}

func TestAnExhaustedQuotaHoldsOnlyItsType(t *testing.T) {
	d := newDesk(t, "--audio-quota", "1")
	d.pictures(2)
	for i := range 3 {
		d.write(fmt.Sprint(i, ".ogg"), sound(i))
	}
	equal(t, "counts", d.upload(1, d.art).Counts, queue.Counts{Total: 5, Created: 3, Held: 2})
}

func TestAnOutageIsBlamedOnRobloxAndTheQueueIsKept(t *testing.T) {
	d := newDesk(t)
	d.pictures(40)
	d.cloud.Faults(args{"endpoint": "create", "times": -1, "status": 500, "body": "Internal Server Error"})
	batch := d.upload(3, d.art)
	if batch.Counts.Held < 20 || batch.Counts.Indeterminate != d.calls("create") || batch.Counts.Failed > 0 {
		t.Fatalf("%s after %d requests", batch.Counts, d.calls("create"))
	}
	held := slices.IndexFunc(batch.Rows, func(row queue.Row) bool { return row.State == queue.Held })
	says(t, batch.Rows[held].Message, "Roblox's servers failed (HTTP 500", "on Roblox's side")
	d.cloud.Faults()
	d.StartHub().Kill()
	equal(t, "created", run[queue.Batch](d, 3, "assets", "retry").Counts.Created, batch.Counts.Held)
}

func TestWithNoNetworkNothingIsIndeterminate(t *testing.T) {
	d := newDesk(t)
	d.pictures(12)
	d.cloud.Kill()
	batch := d.upload(1, d.art, "--user", owner)
	equal(t, "held", batch.Counts.Held, 12)
	says(t, batch.Rows[0].Message, "cannot be reached")
	d.cloud = d.StartCloud()
	equal(t, "created", d.upload(0, d.art, "--user", owner).Counts.Created, 12)
	equal(t, "held rows once the files are queued again", d.status(1, batch.BatchID).Counts.Held, 0)
}

func TestRateLimitsAreWaitedOutWithACountdown(t *testing.T) {
	for name, flags := range map[string][]string{"announced": {"--poll-limit", "100"}, "hidden": {"--hide-rate-headers"}} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, append(flags, "--rate-window", "3s")...)
			d.pictures(130)
			d.cloud.Faults(args{"endpoint": "create", "status": 429, "headers": args{"retry-after": "1", "x-ratelimit-reset": "2, 0"}})
			rows, err := d.Person().Follow(t.Context(), queue.TopicRow)
			must(t, err)
			upload := d.Start(d.Sidecar("upload", d.art, "--yes"))
			d.approve()
			for event := range rows {
				var row queue.Row
				if must(t, json.Unmarshal(event.Data, &row)); !row.WaitUntil.IsZero() {
					says(t, row.Message, "rate limit")
					break
				}
			}
			<-upload.Exited
			says(t, upload.Stdout.String(), "130 created.")
			equal(t, "assets", len(d.cloud.Stats().Assets), 130)
			if wasted := d.calls("create") - 130; name == "announced" && wasted > 1+opencloud.Parallel {
				t.Errorf("%d requests ran into a limit that had been announced", wasted)
			}
		})
	}
}

func TestAQueuedUploadUsesOnlyTheKeyThatItWasQueuedWith(t *testing.T) {
	d := newDesk(t)
	d.cloud.Faults(args{"endpoint": "create", "status": 429, "headers": args{"retry-after": "600"}})
	d.Start(d.Sidecar("upload", d.write("a.png", picture(1)), "--yes"))
	harness.Eventually(t, "the row waits", func() bool {
		var batch queue.Batch
		_ = json.Unmarshal([]byte(d.CLI("assets", "status", "--json").Stdout), &batch)
		return len(batch.Rows) == 1 && !batch.Rows[0].WaitUntil.IsZero()
	})
	d.StartHub().Kill()
	d.write("a.png", picture(2))

	d.Setenv("ROBLOX_API_KEY", "a-key-of-someone-else")
	says(t, d.status(1).Rows[0].Message, "the key that it was queued with")
	says(t, d.CLI("assets", "retry", "--yes").Stderr, "another key")
	equal(t, "requests", d.calls("create"), 1)

	d.Setenv("ROBLOX_API_KEY", secret)
	equal(t, "content", d.content(d.status(0).Rows[0].Asset.AssetID), picture(1))
	for _, request := range d.requests() {
		if request.KeyHash != "" {
			equal(t, "key", request.KeyHash, fmt.Sprintf("%x", sha256.Sum256([]byte(secret))))
		}
	}
}

func TestInterruptingAnUploadCancelsWhatHasNotLeft(t *testing.T) {
	d := newDesk(t)
	d.pictures(20)
	d.cloud.Faults(args{"endpoint": "create", "skip": 2, "times": -1, "status": 429, "headers": args{"retry-after": "600"}})
	upload := d.Start(d.Sidecar("upload", d.art, "--yes"))
	harness.Eventually(t, "the limit is met", func() bool { return d.cloud.Stats().RateLimited > 0 })
	upload.Kill()
	equal(t, "counts", d.status(1).Counts, queue.Counts{Total: 20, Created: 2, Failed: 18})
}

func TestTheIdIsRecordedEvenWhenLaterStepsFail(t *testing.T) {
	d := newDesk(t, "--moderation", "1h")
	must(t, os.WriteFile(d.State.Path("thumbnails"), nil, 0o600))
	d.cloud.Faults(args{"endpoint": "get", "times": -1, "status": 500})
	id := d.uploadOne(queue.Created, d.write("a.png", picture(1))).Asset.AssetID
	d.StartHub().Kill()
	equal(t, "id", run[assets.Found](d, 0, "assets", "list").Assets[0].AssetID, id)
}

func TestANameThatTheFilterRefusesGivesWayToANeutralOne(t *testing.T) {
	d := newDesk(t)
	row := d.uploadOne(queue.Created, d.write("filterme.png", picture(1)))
	equal(t, "name", row.Asset.DisplayName, "image")
	says(t, row.Warnings[0], `refused "filterme"`)

	typed := d.uploadOne(queue.Failed, d.write("b.png", picture(2)), "--name", "Filterme too")
	equal(t, "offers", typed.Offers, []queue.Offer{queue.NeutralName})
	equal(t, "name", run[queue.Batch](d, 0, "assets", "retry", "--neutral-name").Rows[0].Asset.DisplayName, "image")
}

func TestModerationIsFollowedUntilItSettles(t *testing.T) {
	d := newDesk(t, "--moderation", "1h")
	row := d.uploadOne(queue.Created, d.write("a.png", picture(1)))
	equal(t, "moderation", row.Asset.ModerationState, opencloud.Reviewing)
	d.StartHub().Kill()
	d.cloud.Request(http.MethodPost, "/control/assets/"+row.Asset.AssetID+"/reject", nil)
	harness.Eventually(t, "the rejection is noticed", func() bool { return d.status(0).Rows[0].Asset.ModerationState == opencloud.Rejected })
	equal(t, "rejected in the library", run[assets.Found](d, 0, "assets", "list", "rejected").Total, 1)
}
