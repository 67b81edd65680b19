package selftest

import (
	"context"
	"embed"
	"errors"
	"strings"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/studio"
)

//go:embed selftest/*.luau
var files embed.FS

var (
	probesProgram = luau.Link([]luau.Library{files}, "selftest/probes")
	writesProgram = luau.Link([]luau.Library{files}, "selftest/writes")
)

const largeRequest = 500_000

// verdict is what a probe in Luau found.
type verdict struct {
	Holds  bool      `json:"holds"`
	Detail luau.Text `json:"detail"`
}

func aboutLuau() []Assumption {
	return []Assumption{
		{ID: "bytes", Claim: "Every byte value reaches Luau unchanged", Try: sendBytes(256)},
		{ID: "large-request", Claim: "A call may carry 500 kB", Otherwise: "Large edits are refused by Studio.", Try: sendBytes(largeRequest)},
		{ID: "yield", Claim: "Code may yield", Try: read("yield")},
		{ID: "source", Claim: "Scripts' sources can be read", Try: read("source")},
		{ID: "editor", Claim: "The script editor's text can be read", Otherwise: "Unsaved drafts are not seen.", Try: read("editor")},
		{ID: "debug-id", Claim: "GetDebugId tells local places apart", Otherwise: "They are told apart by name.", Try: read("debugId")},
		{ID: "shared", Claim: "shared exists", Otherwise: "Large results wait under PluginGuiService.", Try: read("shared")},
		{ID: "loadstring", Claim: "loadstring works in Edit", Otherwise: "Syntax errors come without a line.", Try: read("loadstring")},
		{ID: "encoding", Claim: "EncodingService hashes and compresses", Otherwise: "Extraction takes more calls.", Try: read("encoding")},
		{ID: "plugin-gui", Claim: "PluginGuiService can be reached", Otherwise: "Without shared, large results come in part.", Try: read("staging")},
		{ID: "undo", Claim: "Studio records each call as an undo step", Otherwise: "Ctrl+Z may not undo a call.", Try: read("recording")},
		{ID: "log", Claim: "LogService gives the console's history", Otherwise: "The console has no levels.", Try: read("log")},
		{ID: "write-instances", Claim: "Instances, attributes and tags can be written", Writes: true, Try: write("instances")},
		{ID: "write-scripts", Claim: "Luau may create scripts", Otherwise: "Only Studio's multi_edit can.", Writes: true, Try: write("scripts")},
		{ID: "write-large", Claim: "UpdateSourceAsync takes over 200,000 bytes", Otherwise: "Larger scripts cannot be written.", Writes: true, Try: write("largeSource")},
		{ID: "write-plugin-gui", Claim: "Values can be kept under PluginGuiService", Otherwise: "Without shared, large results come in part.", Writes: true, Try: write("staging")},
	}
}

func read(probe string) func(context.Context, Subject) (string, error) {
	return func(ctx context.Context, s Subject) (string, error) {
		return s.probe(ctx, probe, studio.Call{Program: probesProgram, Args: luau.Args{}})
	}
}

func write(probe string) func(context.Context, Subject) (string, error) {
	return func(ctx context.Context, s Subject) (string, error) {
		release, err := s.Link.Exclusive(ctx, s.Studio)
		if err != nil {
			return "", err
		}
		defer release()
		return s.probe(ctx, probe, studio.Call{Program: writesProgram, Args: luau.Args{}, Write: true})
	}
}

func sendBytes(size int) func(context.Context, Subject) (string, error) {
	return func(ctx context.Context, s Subject) (string, error) {
		payload := []byte(strings.Repeat("x", size))
		for value := range 256 {
			payload[value] = byte(value)
		}
		return s.probe(ctx, "bytes", studio.Call{Program: probesProgram, Args: luau.Args{"payload": payload, "size": size}})
	}
}

func (s Subject) probe(ctx context.Context, name string, call studio.Call) (string, error) {
	verdicts, err := s.runProbes(ctx, call, name)
	if err == nil && !verdicts[name].Holds {
		err = errors.New(string(verdicts[name].Detail))
	}
	return string(verdicts[name].Detail), err
}

func (s Subject) runProbes(ctx context.Context, call studio.Call, names ...string) (verdicts map[string]verdict, err error) {
	call.Args["probes"] = names
	reply, err := s.Link.Luau(ctx, s.Studio, call)
	if err == nil {
		err = reply.Decode(&verdicts)
	}
	return verdicts, err
}

// Withheld names what Roblox's sandbox keeps from Luau in a Studio. It changes nothing.
func Withheld(ctx context.Context, link *studio.Link, open place.Studio) ([]string, error) {
	live, err := link.DataModels(ctx, open.StudioID)
	if err != nil {
		return nil, err
	}
	probes := []string{"shared"}
	if live[0] == place.Edit {
		// A playtest lacks the others in any case.
		probes = append(probes, "loadstring", "source", "editor", "debugId")
	}
	call := studio.Call{Program: probesProgram, DataModel: live[0], Args: luau.Args{}}
	verdicts, err := Subject{Link: link, Studio: open}.runProbes(ctx, call, probes...)
	if err != nil {
		return nil, err
	}
	words := map[string]string{
		"shared":     "_G and shared (and with them, usually, require, creating scripts and HTTP)",
		"loadstring": "loadstring", "source": "scripts' sources", "editor": "the script editor", "debugId": "plugin-level members",
	}
	var withheld []string
	for _, probe := range probes {
		if !verdicts[probe].Holds {
			withheld = append(withheld, words[probe])
		}
	}
	return withheld, nil
}
