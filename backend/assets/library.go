package assets

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"os"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
)

const (
	// pageBytes is what an agent is given at a time, and libraryPage what a list in the window is.
	pageBytes   = 25_000
	libraryPage = 10_000
	// unsettledListed bounds the uploads without an id that a search mentions.
	unsettledListed = 20
)

// SearchInput is a search of the library.
type SearchInput struct {
	Query  string `json:"query,omitempty" jsonschema:"Words of a name, file path, type or state, or an id. Default: everything"`
	Offset int    `json:"offset,omitempty" jsonschema:"The nextOffset of the page before"`
}

// Found is a page of the library, newest first.
type Found struct {
	Assets     []library.Record `json:"assets"`
	Total      int              `json:"total"`
	NextOffset int              `json:"nextOffset,omitempty"`
	// Unsettled are the first of UnsettledTotal uploads that have no id yet, whatever the query.
	Unsettled      []Unsettled `json:"unsettled,omitempty"`
	UnsettledTotal int         `json:"unsettledTotal,omitempty"`
}

// ThumbnailInput asks for the picture kept of an upload, by hash, or else for one of a file.
type ThumbnailInput struct {
	Hash string `json:"hash,omitempty"`
	Path string `json:"path,omitempty"`
}

// Thumbnail is a data: URL of at most 96 pixels a side. It is blank for what is not a PNG, JPEG or BMP picture.
type Thumbnail struct {
	URL string `json:"url"`
}

// CreatorInput is a pasted id or link. Kind says what bare digits are.
type CreatorInput struct {
	Text string `json:"text"`
	Kind string `json:"kind,omitempty" enum:"user,group"`
}

// Creators are those that the person can choose from, the key's owner first.
type Creators struct {
	Creators []opencloud.NamedCreator `json:"creators"`
}

func (s *Service) libraryOperations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_find_uploads", Title: "Look up uploaded assets", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "Look up the assets that were uploaded from this computer, with their ids, files and last known moderation state.",
			Keywords:    "library list search my assets id of file",
		}, s.search),
		catalog.Define(catalog.About{Name: "assets_thumbnail", Title: "Show a thumbnail", Reach: catalog.Desktop, Effect: catalog.Read}, s.thumbnail),
		catalog.Define(catalog.About{Name: "assets_creators", Title: "List creators", Effect: catalog.Read}, s.listCreators),
		catalog.Define(catalog.About{Name: "assets_add_creator", Title: "Add a creator", Effect: catalog.Configure}, s.addCreator),
	}
}

func (s *Service) search(_ context.Context, call *catalog.Call, in SearchInput) (Found, error) {
	records, err := s.library.Search(in.Query)
	if err != nil {
		return Found{}, err
	}
	start := min(max(in.Offset, 0), len(records))
	end := min(start+libraryPage, len(records))
	if call.Caller.Face == catalog.FaceMCP {
		end = start + fitting(records[start:])
	}
	found := Found{Assets: records[start:end], Total: len(records)}
	if end < len(records) {
		found.NextOffset = end
	}
	rows, err := s.queue.Unfinished()
	for _, row := range rows {
		if row.Asset == nil && row.Verdict != queue.Failed {
			if found.UnsettledTotal++; found.UnsettledTotal <= unsettledListed {
				found.Unsettled = append(found.Unsettled, detailsOf(row))
			}
		}
	}
	return found, err
}

// fitting returns how many items make one page for an agent.
func fitting[T any](items []T) int {
	size := 0
	for i, item := range items {
		encoded, _ := json.Marshal(item)
		if size += len(encoded); size > pageBytes && i > 0 {
			return i
		}
	}
	return len(items)
}

func (s *Service) thumbnail(ctx context.Context, _ *catalog.Call, in ThumbnailInput) (Thumbnail, error) {
	var small []byte
	if _, err := hex.DecodeString(in.Hash); err == nil {
		small, _ = os.ReadFile(s.queue.ThumbnailPath(in.Hash))
	}
	if len(small) == 0 {
		if file, err := assetfile.Open(in.Path); err == nil {
			defer file.Close()
			small, _ = s.pictures.Thumbnail(ctx, file)
		}
	}
	if len(small) == 0 {
		return Thumbnail{}, nil
	}
	return Thumbnail{"data:image/png;base64," + base64.StdEncoding.EncodeToString(small)}, nil
}

func (s *Service) listCreators(ctx context.Context, call *catalog.Call, _ catalog.None) (Creators, error) {
	all, err := s.creators.List(ctx, call.Caller)
	return Creators{all}, err
}

func (s *Service) addCreator(ctx context.Context, _ *catalog.Call, in CreatorInput) (opencloud.NamedCreator, error) {
	// A link says for itself what it is, whatever kind the form shows.
	creator, _ := opencloud.ParseCreator(in.Text, "")
	ofKind, err := opencloud.ParseCreator(in.Text, in.Kind)
	if creator = cmp.Or(creator, ofKind); creator == "" {
		return opencloud.NamedCreator{}, err
	}
	return s.creators.Add(ctx, creator)
}
