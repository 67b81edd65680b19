package library

import (
	"errors"
	"os"
	"path/filepath"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/store"
)

// Link says that a file stands for an asset.
type Link struct {
	Path    string `json:"path"`
	AssetID string `json:"assetId"`
	// Origin is the same for a synced file in every checkout of its project, and blank for other files.
	Origin string `json:"origin,omitempty"`
}

func canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// LinkOf returns the link of a file.
func (l *Library) LinkOf(path string) (Link, bool, error) { return l.links.Get(canonical(path)) }

// Links returns every link.
func (l *Library) Links() ([]Link, error) { return l.links.All("") }

// Link stores a link as part of a transaction, in place of the file's earlier one.
func (l *Library) Link(tx store.Tx, link Link) error {
	link.Path = canonical(link.Path)
	earlier, _, err := l.links.In(tx).Get(link.Path)
	return errors.Join(err,
		l.byAsset.In(tx).Delete(earlier.AssetID+"/"+link.Path),
		l.byAsset.In(tx).Put(link.AssetID+"/"+link.Path, link),
		l.links.In(tx).Put(link.Path, link),
	)
}

// Adopt stores links that were learnt from a lock file.
func (l *Library) Adopt(links []Link) error {
	return l.db.Update(func(tx store.Tx) error {
		for _, link := range links {
			if err := l.Link(tx, link); err != nil {
				return err
			}
		}
		return nil
	})
}

// unlinkOthers drops the links of files that an asset no longer matches.
func (l *Library) unlinkOthers(tx store.Tx, id, origin string) error {
	links, err := l.byAsset.In(tx).All(id + "/")
	for _, link := range links {
		if origin == "" || link.Origin != origin {
			err = errors.Join(err, l.byAsset.In(tx).Delete(id+"/"+link.Path), l.links.In(tx).Delete(link.Path))
		}
	}
	return err
}

// Sharers returns the other files on disk that stand for the same asset.
func (l *Library) Sharers(of Link) (paths []string, err error) {
	links, err := l.byAsset.All(of.AssetID + "/")
	for _, link := range links {
		same := place.SameFile(link.Path, of.Path) || (of.Origin != "" && link.Origin == of.Origin)
		if _, err := os.Stat(link.Path); err == nil && !same {
			paths = append(paths, link.Path)
		}
	}
	return paths, err
}
