package clients

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
)

// Action is what a change did to a client.
type Action string

// The actions. After a dry run they say what would be done.
const (
	Added     Action = "registered"
	Repaired  Action = "repaired"
	Removed   Action = "removed"
	Undone    Action = "undone"
	Unchanged Action = "unchanged"
)

// Problem codes that a face answers with a question to the person.
const (
	CodeRunning     = "client_running"
	CodeKeyConflict = "key_conflict"
)

// Viewpoint says whose view of the machine to take.
type Viewpoint struct {
	From *Surroundings `json:"from,omitempty" jsonschema:"A terminal's program, home and variables, in place of the hub's."`
}

// StatusInput names a client, or none.
type StatusInput struct {
	Viewpoint
	ID string `json:"id,omitempty" jsonschema:"The client."`
}

// Request names the files to change.
type Request struct {
	Viewpoint
	ID          string `json:"id,omitempty" jsonschema:"The client. Without it, every installed one; for undo, the one changed last."`
	File        string `json:"file,omitempty" jsonschema:"Only this file: its id, path or profile name."`
	Project     string `json:"project,omitempty" jsonschema:"Only the client's file in this project folder."`
	DryRun      bool   `json:"dryRun,omitempty" jsonschema:"Show the change without making it."`
	WaitSeconds int    `json:"waitSeconds,omitempty" jsonschema:"How long to wait for the person to quit a client that would undo the change."`
}

// AddInput is a request to register or repair.
type AddInput struct {
	Request
	Alone bool   `json:"alone,omitempty" jsonschema:"Also remove Studio's own entry, so that every call goes through Studio Sidecar."`
	Key   string `json:"key,omitempty" enum:"replace,keep" jsonschema:"What to do with the stored key when an old entry holds a different one."`
}

// Report is what became of each client.
type Report struct {
	DryRun  bool     `json:"dryRun"`
	Results []Result `json:"results"`
}

// Result is what became of one client. Files that are listed were changed even if there is a problem.
type Result struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Action  Action       `json:"action"`
	Summary string       `json:"summary"`
	Files   []FileChange `json:"files,omitempty"`
	// Tools is how many the entry's command listed when we started it.
	Tools   int              `json:"tools,omitempty"`
	Restart string           `json:"restart,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
	Problem *problem.Problem `json:"problem,omitempty"`
	// Snippet is the entry to paste, when a file could not be changed.
	Snippet string `json:"snippet,omitempty"`
}

// FileChange is one changed file. Before and After are the entries that differ, less any key.
type FileChange struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
	Backup string `json:"backup,omitempty"`
}

// Outcome is refused when there is a problem and nothing was written.
func (r Report) Outcome() problem.Outcome {
	switch {
	case !slices.ContainsFunc(r.Results, func(result Result) bool { return result.Problem != nil }):
		return problem.Applied
	case r.DryRun || !slices.ContainsFunc(r.Results, func(result Result) bool { return len(result.Files) > 0 }):
		return problem.Refused
	default:
		return problem.Failed
	}
}

// summarise says in one sentence what was done.
func (r Result) summarise(subject string, dryRun bool) string {
	switch {
	case dryRun && r.Action != Unchanged:
		return subject + " would change as follows. Nothing has been written."
	case r.Action == Unchanged && r.Problem != nil:
		return subject + " was not changed."
	case r.Action == Unchanged:
		return subject + " needs no change."
	case r.Action == Removed:
		return "Studio Sidecar is removed from " + subject + "."
	case r.Action == Undone:
		return "The last change to " + subject + " is undone."
	default:
		return subject + " is " + string(r.Action) + "."
	}
}

// Snippet is an entry to paste.
type Snippet struct {
	Text string `json:"text"`
}

// Operations are the person's alone: an agent must not change what agents can reach.
func (s *Service) Operations() []catalog.Operation {
	about := func(name, title, description string, effect catalog.Effect) catalog.About {
		return catalog.About{Name: name, Title: title, Description: description, Effect: effect}
	}
	return []catalog.Operation{
		catalog.Define(about("clients_list", "List AI clients", "Reads each AI client's files and says how it stands.", catalog.Read), s.List),
		defineChange(about("clients_add", "Register with AI clients", "Adds or repairs our entry, then checks that it starts.", catalog.Configure), s.Add),
		defineChange(about("clients_remove", "Remove from AI clients", "Removes our entry, and no other.", catalog.Configure), s.Remove),
		defineChange(about("clients_undo", "Undo a registration change", "Takes back the last change to a client's files.", catalog.Configure), s.Undo),
		catalog.Define(about("clients_cancel", "Stop waiting for a client", "Gives up the changes that wait for a client to be quit.", catalog.Configure), s.Cancel),
		catalog.Define(about("clients_snippet", "Show the entry", "Gives our entry as text, to paste into any client.", catalog.Read), s.Snippet),
	}
}

func (r Request) request() Request { return r }

// defineChange records a dry run as the read that it is, and names the client in the record.
func defineChange[In interface{ request() Request }](about catalog.About, run func(context.Context, *catalog.Call, In) (Report, error)) catalog.Operation {
	return catalog.DefinePlanned(about, func(_ context.Context, call *catalog.Call, in In) (catalog.Plan[Report], error) {
		plan := catalog.Plan[Report]{Run: func(ctx context.Context) (Report, error) { return run(ctx, call, in) }}
		if in.request().DryRun {
			plan.Effect = catalog.Read
		}
		if c, err := findClient(in.request().ID); err == nil {
			plan.Preview.Summary = about.Title + ": " + c.name
		}
		return plan, nil
	})
}

// List reads the files of one client, or of all.
func (s *Service) List(_ context.Context, call *catalog.Call, in StatusInput) (Overview, error) {
	rows, err := selectClients(in.ID)
	if err != nil {
		return Overview{}, err
	}
	v, err := s.view(call.Caller, in.From)
	if err != nil {
		return Overview{}, err
	}
	return s.overview(v, rows)
}

// Snippet gives our entry as one client spells it, or as most do.
func (s *Service) Snippet(_ context.Context, call *catalog.Call, in StatusInput) (Snippet, error) {
	v, err := s.view(call.Caller, in.From)
	if err != nil {
		return Snippet{}, err
	}
	spelling := dialect{section: "mcpServers"}
	if in.ID != "" {
		c, err := findClient(in.ID)
		if err != nil {
			return Snippet{}, err
		}
		spelling = c.dialect
	}
	return Snippet{Text: spelling.snippet(v.Machine)}, v.checkProgram()
}

func (d dialect) snippet(m Machine) string {
	return d.show(textedit.Table{EntryName: d.repaired(m, nil)})
}
