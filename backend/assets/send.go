package assets

import (
	"context"
	"path/filepath"
	"slices"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// ReviewInput is files and folders that the person dropped, picked or named. The rest applies to all of them.
type ReviewInput struct {
	Paths     []string `json:"paths"`
	AssetType string   `json:"assetType,omitempty" enum:"Image,Decal,Model,Animation,Audio,Video,Mesh"`
	// Creator is "user:<id>", "group:<id>" or a link.
	Creator string `json:"creator,omitempty"`
	// AssetID, an id or a link, makes a single file an update of that asset.
	AssetID string `json:"assetId,omitempty"`
	// AsNew never updates an asset that a file made before.
	AsNew bool `json:"asNew,omitempty"`
}

// Choice is what is to be done with one file. A review proposes it, and the person may change it.
type Choice struct {
	Path string `json:"path"`
	// Hash ties the choice to the bytes that were reviewed.
	Hash        string            `json:"hash"`
	Action      queue.Action      `json:"action" enum:"new,unchanged,update,link"`
	AssetID     string            `json:"assetId,omitempty"`
	Revision    string            `json:"revision,omitempty"`
	AssetType   string            `json:"assetType"`
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	Creator     opencloud.Creator `json:"creator"`
	// ExpectedPrice is the Robux that the person has approved for this file. A review leaves it at 0.
	ExpectedPrice int `json:"expectedPrice,omitempty"`
}

// Item is one row of a review. It cannot be sent when it has a problem.
type Item struct {
	Choice   Choice           `json:"choice"`
	Problem  *problem.Problem `json:"problem,omitempty"`
	Note     string           `json:"note,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
	// Types are those that the file can be.
	Types  []string `json:"types,omitempty"`
	Size   int64    `json:"size"`
	Width  int      `json:"width,omitempty"`
	Height int      `json:"height,omitempty"`
	// Price is what Roblox is known to charge for making it an asset.
	Price int `json:"price,omitempty"`
}

// Review is what sending the files would do.
type Review struct {
	Items   []Item              `json:"items"`
	Skipped []assetfile.Skipped `json:"skipped"`
	// Creators names those of the items. ChooseCreator says that one is a guess, on a folder's first batch.
	Creators      []opencloud.NamedCreator `json:"creators"`
	ChooseCreator bool                     `json:"chooseCreator"`
}

// SendInput is the reviewed files to send.
type SendInput struct {
	Choices []Choice `json:"choices"`
}

func (s *Service) sendOperations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "assets_review", Title: "Review files for upload", Effect: catalog.Read}, s.review),
		catalog.Define(catalog.About{Name: "assets_send", Title: "Upload reviewed files", Reach: catalog.Desktop, Effect: catalog.Permanent}, s.send),
		catalog.DefinePlanned(catalog.About{Name: "assets_upload", Title: "Upload files", Effect: catalog.Permanent}, s.planFiles),
	}
}

// reviewed is a drop that has been decided on.
type reviewed struct {
	subjects []*review.Subject
	skipped  []assetfile.Skipped
	guessed  bool
}

func (s *Service) decide(ctx context.Context, call *catalog.Call, in ReviewInput) (result reviewed, err error) {
	// Only the window shows a match by name in a list where it can be undone.
	drop := review.Drop{AssetType: in.AssetType, Bleed: s.bleeds(), Afresh: in.AsNew, ByName: call.Caller.IsPerson() && !in.AsNew}
	for _, typed := range in.Paths {
		path, err := call.Caller.Abs(typed)
		if err != nil {
			return result, err
		}
		drop.Paths = append(drop.Paths, path)
	}
	if in.Creator != "" {
		if drop.Creator, err = opencloud.ParseCreator(in.Creator, ""); err != nil {
			return result, err
		}
	}
	known := map[string]opencloud.Creator{}
	drop.CreatorFor = func(folder string) (_ opencloud.Creator, err error) {
		if known[folder] == "" {
			var chosen bool
			known[folder], chosen, err = s.creators.For(ctx, call.Caller, folder)
			result.guessed = result.guessed || (!chosen && in.AssetID == "")
		}
		return known[folder], unlessNoKey(err)
	}
	if result.subjects, result.skipped, err = review.New(s.library).Review(drop); err != nil || in.AssetID == "" {
		return result, err
	}
	if len(result.subjects) != 1 {
		return result, problem.Refuse("bad_arguments", "An asset holds one file, and %d were given.", len(result.subjects)).WithFix("Choose one file.")
	}
	if only := result.subjects[0]; only.Problem == nil {
		_, err = s.aim(ctx, call, &only.Job, in.AssetID)
		only.Note = "It replaces the content of " + only.Name + "."
	}
	return result, err
}

// unlessNoKey lets files be looked over before there is a key, with their creator left blank.
func unlessNoKey(err error) error {
	if problem.Has(err, apikey.CodeNoKey) {
		return nil
	}
	return err
}

func (s *Service) review(ctx context.Context, call *catalog.Call, in ReviewInput) (Review, error) {
	decided, err := s.decide(ctx, call, in)
	if err != nil {
		return Review{}, err
	}
	result := Review{Items: []Item{}, Skipped: decided.skipped, Creators: []opencloud.NamedCreator{}, ChooseCreator: decided.guessed}
	for _, subject := range decided.subjects {
		result.Items = append(result.Items, itemOf(subject))
		listed := slices.ContainsFunc(result.Creators, func(named opencloud.NamedCreator) bool { return named.Creator == subject.Creator })
		if !listed && subject.Creator != "" {
			result.Creators = append(result.Creators, s.creators.Named(ctx, subject.Creator))
		}
	}
	return result, nil
}

func itemOf(subject *review.Subject) Item {
	item := Item{
		Choice: Choice{
			Path: subject.Path, Hash: subject.Hash, Action: subject.Action, AssetID: subject.Target, Revision: subject.Revision,
			AssetType: subject.AssetType, Name: subject.Name, Creator: subject.Creator,
		},
		Problem: subject.Problem, Note: subject.Note, Warnings: subject.Warnings, Types: subject.Types(),
		Size: subject.Size, Width: subject.Width, Height: subject.Height, Price: subject.Price(),
	}
	switch subject.Action {
	case queue.Update:
		item.Warnings = append(item.Warnings, review.LiveWarning)
	case "":
		item.Choice.Action = queue.Create
	default:
	}
	return item
}

func (s *Service) send(ctx context.Context, call *catalog.Call, in SendInput) (queue.Batch, error) {
	if len(in.Choices) == 0 || len(in.Choices) > assetfile.MaxFiles {
		return queue.Batch{}, problem.Refuse("bad_arguments", "A batch takes 1 to 10,000 files, not %d.", len(in.Choices))
	}
	key, err := s.Keys.For(ctx, call.Caller)
	if err != nil {
		return queue.Batch{}, err
	}
	order, reviewer := queue.Order{Key: key, Client: call.Caller.Client, Open: assetfile.Open}, review.New(s.library)
	for _, choice := range in.Choices {
		subject := review.Look(assetfile.Open, choice.Path)
		subject.Bleed = s.bleeds()
		subject.Refuse(choice.apply(&subject.Job))
		subject.Refuse(reviewer.RecallNearest(subject))
		order.Jobs = append(order.Jobs, subject.Job)
	}
	if err := s.rememberCreators(order.Jobs); err != nil {
		return queue.Batch{}, err
	}
	id, err := s.queue.Add(ctx, order)
	if err != nil {
		return queue.Batch{}, err
	}
	return s.queue.Batch(id)
}

func (c Choice) apply(job *queue.Job) (err error) {
	if job.Hash != c.Hash {
		return queue.Changed(c.Path)
	}
	job.Action, job.MaxPrice = c.Action, max(c.ExpectedPrice, 0)
	if job.Creator, err = opencloud.ParseCreator(string(c.Creator), ""); err != nil {
		return err
	}
	if job.File, err = job.As(c.AssetType); err != nil {
		return err
	}
	if c.Action != queue.Create {
		job.Revision = c.Revision
		if job.Target, err = opencloud.ParseAssetID(c.AssetID); err != nil {
			return err
		}
	}
	return describe(job, c.Name, c.Description)
}

func (s *Service) rememberCreators(jobs []queue.Job) error {
	byFolder := map[string]opencloud.Creator{}
	for _, job := range jobs {
		if job.Problem == nil && (job.Action == queue.Create || job.Action == queue.Reuse) {
			byFolder[filepath.Dir(job.Path)] = job.Creator
		}
	}
	return s.creators.Remember(byFolder)
}
