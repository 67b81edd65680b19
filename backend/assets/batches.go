package assets

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/assets/idlist"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/atomicfile"
)

const recentBatches = 20

// BatchesInput says how many batches to list.
type BatchesInput struct {
	Limit int `json:"limit,omitempty"`
}

// Batches are listed newest first, without their rows.
type Batches struct {
	Batches []queue.Batch `json:"batches"`
}

// BatchInput names a batch. A blank id is the newest.
type BatchInput struct {
	BatchID string `json:"batchId,omitempty"`
	// Wait delays the answer until every row has a verdict or is held.
	Wait bool `json:"wait,omitempty"`
}

// RowsInput names rows of a batch; none means all.
type RowsInput struct {
	BatchID string   `json:"batchId,omitempty"`
	RowIDs  []string `json:"rowIds,omitempty"`
}

// RetryInput takes up an offer for those of the rows that make it.
type RetryInput struct {
	RowsInput
	Offer queue.Offer `json:"offer" enum:"resume,currentKey,again,resend,asNew,neutralName,overwrite"`
}

// ExportInput asks for a batch's ids.
type ExportInput struct {
	BatchID string `json:"batchId,omitempty"`
	Format  string `json:"format" enum:"csv,luau"`
	// SaveTo is a file that the person chose in a save dialog. It is replaced.
	SaveTo string `json:"saveTo,omitempty"`
}

// Export is a batch's ids as text.
type Export struct {
	FileName string `json:"fileName"`
	Text     string `json:"text"`
}

// BatchView is a batch that was only looked at, so that failures in it are not those of the call.
type BatchView queue.Batch

func (s *Service) batchOperations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "assets_batches", Title: "List upload batches", Effect: catalog.Read}, s.batches),
		catalog.Define(catalog.About{Name: "assets_batch", Title: "Show an upload batch", Effect: catalog.Read}, s.batch),
		catalog.Define(catalog.About{Name: "assets_cancel", Title: "Cancel uploads that have not left", Effect: catalog.Configure}, s.cancel),
		catalog.DefinePlanned(catalog.About{Name: "assets_retry", Title: "Go on with uploads", Effect: catalog.Permanent}, s.planRetry),
		catalog.DefinePlanned(catalog.About{Name: "assets_export", Title: "Export a batch's ids", Effect: catalog.Write}, s.planExport),
	}
}

func (s *Service) batches(_ context.Context, _ *catalog.Call, in BatchesInput) (Batches, error) {
	batches, err := s.queue.Recent(cmp.Or(max(in.Limit, 0), recentBatches))
	return Batches{batches}, err
}

func (s *Service) batchID(given string) (string, error) {
	if given = strings.TrimSpace(given); given != "" {
		return given, nil
	}
	newest, err := s.queue.Recent(1)
	if len(newest) == 0 {
		return "", cmp.Or(err, error(problem.Refuse("unknown_batch", "Nothing has been uploaded yet.")))
	}
	return newest[0].BatchID, err
}

func (s *Service) batch(ctx context.Context, call *catalog.Call, in BatchInput) (BatchView, error) {
	id, err := s.batchID(in.BatchID)
	if err != nil {
		return BatchView{}, err
	}
	if !in.Wait {
		batch, err := s.queue.Batch(id)
		return BatchView(batch), err
	}
	// Without this, rows whose key has only just connected would count as held.
	s.offerKeys(ctx, true)
	batch, err := s.queue.Wait(ctx, id, call.Report)
	return BatchView(batch), err
}

func (s *Service) cancel(ctx context.Context, call *catalog.Call, in RowsInput) (BatchView, error) {
	id, err := s.batchID(in.BatchID)
	if err == nil {
		err = s.queue.Cancel(id, in.RowIDs)
	}
	if err != nil {
		return BatchView{}, err
	}
	return s.batch(ctx, call, BatchInput{BatchID: id})
}

func (s *Service) planRetry(ctx context.Context, call *catalog.Call, in RetryInput) (plan catalog.Plan[BatchView], err error) {
	id, err := s.batchID(in.BatchID)
	if err != nil {
		return plan, err
	}
	rows, err := s.queue.Offering(id, in.RowIDs, in.Offer)
	if err != nil {
		return plan, err
	}
	if len(rows) == 0 {
		return plan, problem.Refuse("nothing_to_retry", "No upload of batch %s offers %q.", id, in.Offer).WithFix("See what its rows offer.")
	}
	key, err := s.Keys.For(ctx, call.Caller)
	var jobs []queue.Job
	var rowIDs []string
	for _, row := range rows {
		row.Problem, row.Resend = nil, in.Offer == queue.Resend
		if in.Offer == queue.AsNew {
			row.Action = queue.Create
		}
		jobs, rowIDs = append(jobs, row.Job), append(rowIDs, row.RowID)
	}
	plan.Preview = s.preview(ctx, jobs)
	plan.Run = func(ctx context.Context) (BatchView, error) {
		if err := s.queue.Accept(key, id, rowIDs, in.Offer); err != nil {
			return BatchView{}, err
		}
		return s.batch(ctx, call, BatchInput{BatchID: id})
	}
	return plan, err
}

func (s *Service) planExport(ctx context.Context, call *catalog.Call, in ExportInput) (plan catalog.Plan[Export], err error) {
	batch, err := s.batch(ctx, call, BatchInput{BatchID: in.BatchID})
	if err != nil {
		return plan, err
	}
	encode := map[string]func([]idlist.Entry) []byte{"csv": idlist.CSV, "luau": idlist.Luau}[in.Format]
	export := Export{FileName: "assets." + in.Format, Text: string(encode(entriesOf(batch.Rows)))}
	if in.SaveTo == "" {
		return catalog.Plan[Export]{Effect: catalog.Read, Run: func(context.Context) (Export, error) { return export, nil }}, nil
	}
	path, err := call.Caller.Abs(in.SaveTo)
	plan.Preview.Summary = fmt.Sprintf("Save %d ids to %s", len(batch.Rows), path)
	plan.Run = func(context.Context) (Export, error) {
		return export, atomicfile.Write(path, []byte(export.Text), 0o644)
	}
	return plan, err
}

// entriesOf names each file from the deepest folder that holds them all.
func entriesOf(rows []queue.Row) (entries []idlist.Entry) {
	top := filepath.Dir(rows[0].Path)
	outside := func(row queue.Row) bool { return !filepath.IsLocal(filepath.FromSlash(lockfile.Key(top, row.Path))) }
	for slices.ContainsFunc(rows, outside) && filepath.Dir(top) != top {
		top = filepath.Dir(top)
	}
	for _, row := range rows {
		entry := idlist.Entry{Path: lockfile.Key(top, row.Path), Name: row.Name, AssetType: row.AssetType, Verdict: cmp.Or(string(row.Verdict), string(row.State))}
		if row.Asset != nil {
			entry.AssetID = row.Asset.AssetID
		}
		entries = append(entries, entry)
	}
	return entries
}
