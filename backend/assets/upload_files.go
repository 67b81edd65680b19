package assets

import (
	"context"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

// UploadFilesInput is a review whose proposals are all taken, as the upload command does.
type UploadFilesInput struct {
	ReviewInput
	Name          string `json:"name,omitempty"`
	Description   string `json:"description,omitempty"`
	ExpectedPrice int    `json:"expectedPrice,omitempty"`
	// Link records that the file is AssetID's content, without sending it.
	Link            bool `json:"link,omitempty"`
	Resend          bool `json:"resend,omitempty"`
	PatienceSeconds int  `json:"patienceSeconds,omitempty"`
}

func (s *Service) planFiles(ctx context.Context, call *catalog.Call, in UploadFilesInput) (plan catalog.Plan[queue.Batch], err error) {
	key, err := s.Keys.For(ctx, call.Caller)
	if err != nil {
		return plan, err
	}
	decided, err := s.decide(ctx, call, in.ReviewInput)
	if err != nil {
		return plan, err
	}
	order := queue.Order{
		Key: key, Client: call.Caller.Client, Quiet: len(decided.subjects) == 1, Open: assetfile.Open,
		Patience: time.Duration(max(in.PatienceSeconds, 0)) * time.Second,
	}
	if order.Jobs, err = in.jobs(decided); err != nil {
		return plan, err
	}
	plan.Preview = s.preview(ctx, order.Jobs)
	plan.Run = func(ctx context.Context) (queue.Batch, error) {
		if in.Creator != "" {
			if err := s.rememberCreators(order.Jobs); err != nil {
				return queue.Batch{}, err
			}
		}
		id, err := s.queue.Add(ctx, order)
		if err != nil {
			return queue.Batch{}, err
		}
		batch, err := s.queue.Finish(ctx, id, call.Report)
		batch.Skipped = decided.skipped
		return batch, err
	}
	return plan, nil
}

func (in UploadFilesInput) jobs(decided reviewed) (jobs []queue.Job, err error) {
	switch {
	case len(decided.subjects) == 0 && len(decided.skipped) > 0:
		return nil, problem.Refuse("no_files", "There is nothing to upload.").WithFix("%s", decided.skipped[0].Reason)
	case len(decided.subjects) == 0:
		return nil, problem.Refuse("no_files", "There is nothing to upload.").WithFix("Name a file, or a folder with pictures, models, audio or video.")
	case len(decided.subjects) == 1 && decided.subjects[0].Problem != nil:
		return nil, decided.subjects[0].Problem
	case len(decided.subjects) > 1 && in.Name != "":
		return nil, problem.Refuse("bad_arguments", "A name is for one file, and %d were given.", len(decided.subjects))
	case in.Link && in.AssetID == "":
		return nil, problem.Refuse("bad_arguments", "Linking needs the id of an asset.")
	}
	for _, subject := range decided.subjects {
		job := subject.Job
		job.Resend, job.MaxPrice = in.Resend, max(in.ExpectedPrice, 0)
		if in.Link {
			job.Action, job.Warnings = queue.Link, nil
		}
		if subject.Replaces != "" && in.AssetID == "" {
			job.Warnings = append(job.Warnings, subject.Note)
		}
		if job.Action == queue.Update && in.Name+in.Description != "" {
			job.Warnings = append(job.Warnings, "An update keeps the asset's name and description.")
		}
		if err := describe(&job, in.Name, in.Description); err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}
