package inspect

import (
	"context"
	"slices"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
)

// addProvenance gives each row its owner and file, and each script that was asked for its hash and dependencies.
func (s *Service) addProvenance(ctx context.Context, call *catalog.Call, owners ownership.Place, asked []paths.Path, rows []Instance) {
	scripts := sync.OnceValue(func() *paths.Index {
		checked, _, err := s.Mirror.ForReading(ctx, call)
		if err != nil {
			return nil
		}
		return paths.NewIndex(checked.State)
	})
	for i, row := range rows {
		path, err := paths.Parse(row.Path)
		if err != nil {
			continue
		}
		names := path.Names()
		owner := owners.Instance(names)
		rows[i].Provenance = owner.Brief()
		wanted := row.Selected || slices.ContainsFunc(asked, func(p paths.Path) bool { return slices.Equal(p.Names(), names) })
		if !wanted || !slices.Contains([]string{"Script", "LocalScript", "ModuleScript"}, row.ClassName) || scripts() == nil {
			continue
		}
		if script, err := scripts().Script(row.Path); err == nil {
			if source, err := s.Mirror.Read(script.Source); err == nil {
				rows[i].Provenance = owner.OfScript(names, string(source))
			}
		}
	}
}
