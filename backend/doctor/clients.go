package doctor

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/clients"
)

// CheckClients looks at the AI clients' entries for us.
func CheckClients(service *clients.Service) Check {
	return func(context.Context, Exam) []Finding {
		overview, err := service.Overview()
		if err != nil {
			return []Finding{FromError(Warning, err)}
		}
		var findings []Finding
		var doubled []string
		for _, client := range overview.Clients {
			switch {
			case client.State == clients.NeedsRepair:
				findings = append(findings, Found(Warning, "client_needs_repair", "%s's entry for Studio Sidecar needs repair: %s", client.Name, client.Reason).
					WithFix("Repair it on the Clients screen, or with studio-sidecar clients add %s.", client.ID))
			case client.State == clients.Registered && client.BuiltIn:
				doubled = append(doubled, client.Name)
			}
		}
		if len(doubled) > 0 {
			findings = append(findings, Found(Info, "client_doubled", "Studio's own entry is beside ours in %s. Agents see two sets of tools, "+
				"and calls through Studio's are not guarded or recorded.", strings.Join(doubled, ", ")).
				WithFix("To keep ours alone, use the Clients screen, or studio-sidecar clients add --alone."))
		}
		inUse := func(c clients.Status) bool {
			return c.Connected || c.State == clients.Registered || c.State == clients.NeedsRepair
		}
		if len(overview.Others) == 0 && !slices.ContainsFunc(overview.Clients, inUse) {
			findings = append(findings, Found(Info, "no_client", "No AI client is set up to use Studio Sidecar.").
				WithFix("Register one on the Clients screen, or with studio-sidecar clients add."))
		}
		return findings
	}
}
