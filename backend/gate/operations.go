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
		catalog.DefinePlanned(catalog.About{
			Name: "approvals_answer", Title: "Answer an approval", Reach: catalog.Desktop, Effect: catalog.Configure,
		}, g.planAnswer),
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

// planAnswer words the record, because an answer can give a grant or change a setting.
func (g *Gate) planAnswer(ctx context.Context, call *catalog.Call, answer Answer) (plan catalog.Plan[catalog.None], err error) {
	verbs := map[Choice]string{Deny: "Deny", Allow: "Allow", AllowHere: "Allow until Studio closes", AllowAlways: "Always allow"}
	waiting, err := g.listCards(ctx, call, catalog.None{})
	for _, card := range waiting.Cards {
		switch {
		case card.ID != answer.ID:
		case card.Question != nil:
			plan.Preview.Summary = "Reply to " + card.Client + ": " + card.Summary()
		default:
			plan.Preview.Summary = verbs[answer.Choice] + ", for " + card.Client + ": " + card.Summary()
		}
	}
	plan.Run = func(context.Context) (catalog.None, error) { return catalog.None{}, g.Answer(call.Caller, answer) }
	return plan, err
}
