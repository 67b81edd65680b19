package doctor

import (
	"context"

	"studio-sidecar/backend/overview"
	"studio-sidecar/backend/rojoserve"
)

// CheckProjects looks at the project that the caller works in, or for the person, at what is broken in any.
func CheckProjects(service *overview.Service) Check {
	return func(ctx context.Context, exam Exam) (findings []Finding) {
		binding := exam.Caller.Binding
		if !exam.Thorough || binding.Fault != nil {
			return nil
		}
		if binding.Dir != "" {
			state := service.Describe(ctx, binding.Dir)
			return append(brokenIn(state), limitsOf(state)...)
		}
		for _, dir := range service.Projects.Dirs() {
			findings = append(findings, brokenIn(service.Describe(ctx, dir))...)
		}
		return findings
	}
}

func brokenIn(state overview.Project) (findings []Finding) {
	if state.Problem != nil {
		return []Finding{Found(Warning, "project_unreadable", "%s", state.Problem.Cause).WithFix("%s", state.Problem.Fix)}
	}
	for _, file := range state.Rojo {
		if file.Problem != nil {
			findings = append(findings, Found(Warning, "project_unreadable", "%s Agents cannot change its places meanwhile.", file.Problem.Cause).
				WithFix("%s", file.Problem.Fix))
		}
	}
	return findings
}

func limitsOf(state overview.Project) (findings []Finding) {
	for _, file := range state.Rojo {
		switch server := file.Server; {
		case file.Problem != nil, server.Serving():
		case server.State == rojoserve.Stopped:
			findings = append(findings, Found(Warning, "rojo_not_serving", "Rojo is not serving %s, so changed files do not reach Studio.", server.File).
				WithFix("Start it with roblox_rojo or on the Projects screen, then connect its plugin in Studio."))
		default:
			findings = append(findings, Found(Warning, "rojo_not_serving", "Rojo is not serving %s. %s", server.File, server.Note).
				WithFix("Correct that, then start it with roblox_rojo or on the Projects screen."))
		}
	}
	if state.NeedsTrust {
		findings = append(findings, Found(Info, "project_untrusted", "The commands of the project %s are new or have changed, so none runs.", state.Name).
			WithFix("The person can review and trust them on the Projects screen."))
	}
	if len(state.Rojo) > 0 && !state.Places.Closed {
		findings = append(findings, Found(Info, "project_names_no_place", "The project %s names no place, so only clients in its folder respect what Rojo owns.", state.Name).
			WithFix("Add servePlaceIds to its Rojo project file, or placeIds to .sidecar/project.jsonc."))
	}
	return findings
}
