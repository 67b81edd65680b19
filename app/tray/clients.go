package tray

import (
	"context"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/problem"
)

// quitPatience is how many seconds the person has to quit a client that would overwrite a change.
const quitPatience = 600

func (s *session) clientsSection() section {
	return section{topics: []string{clients.Topic, connections.Topic}, build: func(ctx context.Context) (part, error) {
		overview, err := call[clients.Overview](ctx, s, "clients_list", clients.StatusInput{})
		menu := item{title: "AI clients"}
		var unregistered int
		var direct []string
		for _, client := range overview.Clients {
			if client.State != clients.NotInstalled {
				menu.items = append(menu.items, s.clientItem(client))
			}
			if client.State == clients.NotRegistered || client.State == clients.NeedsRepair {
				unregistered++
			}
			if client.BuiltIn {
				direct = append(direct, client.Name)
			}
		}
		if unregistered > 1 {
			menu.items = append(menu.items, item{title: "Register all", click: s.changeClients("clients_add", clients.AddInput{})})
		}
		menu.items = append(menu.items, item{title: "Show all clients…", click: s.openWindow("clients")})
		section := part{items: []item{menu}}
		if len(direct) > 0 {
			section.items = append(section.items, item{title: "Pause does not cover " + strings.Join(direct, ", "), items: []item{
				{title: "Studio's own entry gets round approvals, pause and undo"},
				{title: "Use Sidecar alone", click: s.changeClients("clients_add", clients.AddInput{Alone: true})},
			}})
		}
		return section, err
	}}
}

func (s *session) clientItem(client clients.Status) item {
	menu := item{title: client.Name + ": " + client.State.Words(), key: client.ID}
	if client.Connected {
		menu.title += ", connected"
	}
	if client.Waiting {
		menu.items = []item{{title: "Waiting for you to quit it"}, {title: "Stop waiting", click: func(ctx context.Context) (string, error) {
			_, err := call[catalog.None](ctx, s, "clients_cancel", catalog.None{})
			return "", err
		}}}
		return menu
	}
	offer := func(title, operation string) {
		in := clients.AddInput{Request: clients.Request{ID: client.ID}}
		menu.items = append(menu.items, item{title: title, click: s.changeClients(operation, in)})
	}
	switch client.State {
	case clients.NotRegistered:
		offer("Register", "clients_add")
	case clients.NeedsRepair:
		menu.items = append(menu.items, item{title: client.Reason})
		offer("Repair", "clients_add")
	case clients.Registered:
		offer("Remove", "clients_remove")
	default:
		menu.items = append(menu.items, item{title: "Show why…", click: s.openWindow("clients")})
	}
	if client.Undo != "" {
		offer("Undo last change", "clients_undo")
	}
	return menu
}

// changeClients is a click that changes clients, waits for any that must be quit, and says what became of each.
func (s *session) changeClients(operation string, in clients.AddInput) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		report, err := call[clients.Report](ctx, s, operation, in)
		if err != nil {
			return "", err
		}
		var sentences []string
		for i, result := range report.Results {
			if result.Problem != nil && result.Problem.Code == clients.CodeRunning {
				// The menu says the same, for those who have notifications off.
				_ = s.notify(ctx, "Quit "+result.Name, "Quit it from its tray or menu bar icon. Sidecar makes the change as soon as it has gone.")
				again := in
				again.ID, again.WaitSeconds = result.ID, quitPatience
				later, err := call[clients.Report](ctx, s, operation, again)
				if err != nil {
					return "", err
				}
				report.Results[i] = later.Results[0]
			}
			sentences = append(sentences, describeResult(report.Results[i]))
		}
		if report.Outcome() != problem.Applied {
			return "", problem.New("clients_failed", "%s", strings.Join(sentences, " "))
		}
		return strings.Join(sentences, " "), nil
	}
}

func describeResult(result clients.Result) string {
	switch {
	case result.Problem == nil:
		return strings.TrimSpace(result.Summary + " " + result.Restart)
	case result.Problem.Code == clients.CodeKeyConflict:
		return result.Problem.Cause + " Repair it in the window, to choose."
	default:
		return result.Problem.Error()
	}
}
