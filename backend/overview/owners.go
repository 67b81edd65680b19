package overview

import (
	"context"
	"os"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/results"
)

const largestHashed = 16 << 20

// OwnersInput names files and instances.
type OwnersInput struct {
	projects.Ref
	Targets []string `json:"targets" jsonschema:"Paths in the project, or instances as game.A.B."`
}

// Owned is the verdict on one target.
type Owned struct {
	Target string `json:"target"`
	// Instance is what Rojo makes of it.
	Instance string `json:"instance,omitempty"`
	ownership.Provenance
	Reason string `json:"reason"`
}

// Owners is one page of verdicts.
type Owners struct {
	// Next is the targets that did not fit.
	Next    []string `json:"next,omitempty"`
	Targets []Owned  `json:"targets"`
}

func (s *Service) owners(_ context.Context, call *catalog.Call, in OwnersInput) (Owners, error) {
	out := Owners{Targets: []Owned{}}
	p, err := s.Projects.Of(call, in.Ref)
	if err != nil {
		return out, err
	}
	mappings, size := s.Projects.Mappings(p), 0
	for i, target := range in.Targets {
		if size > results.PageSize {
			out.Next = in.Targets[i:]
			break
		}
		owner, _ := ownership.Target(p, mappings, target)
		owned := Owned{Target: target, Provenance: withContent(owner), Reason: owner.Reason}
		if owner.Node != nil {
			owned.Instance = paths.OfNames(owner.Node.Names()).String()
		}
		out.Targets, size = append(out.Targets, owned), size+len(target)+len(owned.Instance)+len(owned.Reason)+owned.Size()
	}
	return out, nil
}

// withContent reads nothing outside the project.
func withContent(owner ownership.Owner) ownership.Provenance {
	if owner.File == "" || owner.Project == nil || owner.Class == ownership.Outside || owner.Class == ownership.Link {
		return owner.Brief()
	}
	path := owner.Project.Path(owner.File)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largestHashed {
		if content, err := os.ReadFile(path); err == nil {
			return owner.OfFile(content)
		}
	}
	return owner.Brief()
}
