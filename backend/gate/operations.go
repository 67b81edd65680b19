package gate

import (
	"context"

	"studio-sidecar/backend/catalog"
)

// Cards are the requests that wait in the window and tray, oldest first.
type Cards struct {
	Cards []Card `json:"cards"`
}

// Operations implements catalog.Service.
func (g *Gate) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "approvals_list", Title: "List waiting approvals", Reach: catalog.Desktop, Effect: catalog.Read,
		}, g.listCards),
		catalog.Define(catalog.About{
			Name: "approvals_answer", Title: "Answer an approval", Reach: catalog.Desktop, Effect: catalog.Configure,
		}, g.answerCard),
		catalog.Define(catalog.About{Name: "grants_list", Title: "List the standing grants", Effect: catalog.Read}, g.listGrants),
		catalog.DefinePlanned(catalog.About{Name: "grants_revoke", Title: "End a grant", Effect: catalog.Configure}, g.planRevoke),
		askOperation(),
	}
}

func (g *Gate) listCards(context.Context, *catalog.Call, catalog.None) (Cards, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	cards := []Card{}
	for _, asked := range g.waiting {
		if !asked.card.ForCaller {
			cards = append(cards, asked.card)
		}
	}
	return Cards{cards}, nil
}

func (g *Gate) answerCard(_ context.Context, call *catalog.Call, answer Answer) (catalog.None, error) {
	return catalog.None{}, g.Answer(call.Caller, answer)
}
