package rawluau

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/studio"
)

const (
	wholeUpTo         = 2 << 20
	statusSyntaxError = "syntaxError"
	playNote          = "There is no restore point: changes made here end with the playtest."
	// chunkName is what errors call the user's code. Spliced code is part of Studio's own chunk.
	chunkName, studioChunkName = "code:", "AssistantCommand:"
)

// Line is one print or warn.
type Line struct {
	Level string `json:"level"`
	// Text is a string, or marked bytes when it is not UTF-8.
	Text json.RawMessage `json:"text"`
}

// Output is all that came of the code. What a client must see even if it cuts the reply comes first.
type Output struct {
	SavedTo       string `json:"savedTo,omitempty"`
	OutputSavedTo string `json:"outputSavedTo,omitempty"`
	OK            bool   `json:"ok"`
	// Complete says that Result and Output are whole.
	Complete     bool   `json:"complete"`
	Note         string `json:"note,omitempty"`
	StudioName   string `json:"studioName"`
	CheckpointID string `json:"checkpointId,omitempty"`
	// Changed says which scripts and instances came, went or changed.
	Changed     string   `json:"changed,omitempty"`
	ErrorLine   int      `json:"errorLine,omitempty"`
	Bytes       int      `json:"bytes"`
	Chunks      int      `json:"chunks"`
	ReturnTypes []string `json:"returnTypes"`
	// Result is a lone string as it is, other values as JSON, or the error when OK is false.
	Result string `json:"result"`
	Output []Line `json:"output"`
}

// Outcome implements catalog.Judged.
func (o Output) Outcome() problem.Outcome {
	if o.OK {
		return problem.Applied
	}
	return problem.Failed
}

func (o *Output) note(sentence string) { o.Note = strings.TrimSpace(o.Note + " " + sentence) }

// collect fetches the staged rest of a reply and fills in the output. The code is never run again for it.
func (s *Service) collect(ctx context.Context, call *catalog.Call, request studio.Call, reply luau.Reply, out *Output) error {
	var header struct {
		OK                  bool
		Line, Bytes, Staged int
	}
	if err := reply.Decode(&header); err != nil {
		return problem.From(err).WithOutcome(problem.Indeterminate)
	}
	stream := reply.Page
	out.OK, out.Bytes, out.Chunks, out.Complete = header.OK, header.Bytes, 1, true
	s.Mirror.Link.Unstage(ctx, call.Studio, request, header.Staged, func(page []byte) {
		call.Report(catalog.Progress{Text: "Reading the result", Done: int64(out.Chunks), Total: int64(header.Staged)})
		stream = append(stream, page...)
		out.Chunks++
	})
	text, rest := results.Start(stream, header.Bytes), stream[min(header.Bytes, len(stream)):]
	if reply.More && (header.Staged == 0 || out.Chunks <= header.Staged) {
		text, out.Complete = []byte(strings.ToValidUTF8(string(text), "")), false
		out.note(fmt.Sprintf("The code ran, but Studio could not keep its output for fetching: this is %d of %d bytes, without the prints. Ask for less at a time.", len(text), header.Bytes))
	} else if err := s.takePrints(call, rest, out); err != nil {
		return problem.From(err).WithOutcome(problem.Indeterminate)
	}
	if !out.OK {
		text, out.ErrorLine = locate(text, header.Line)
		out.Bytes = len(text)
	}
	if reply.Status == statusSyntaxError {
		out.note("This is a syntax error, so nothing ran.")
	}
	out.Result = string(text)
	if len(text) > results.PageSize {
		out.SavedTo = s.save(call.ID+".txt", text, out)
	}
	if len(text) > wholeUpTo {
		out.Result, out.Complete = string(results.Start(text, results.PageSize)), false
		out.note("result is only the start.")
	}
	return nil
}

func (s *Service) takePrints(call *catalog.Call, encoded []byte, out *Output) error {
	var rest struct {
		Types   []string
		Output  []Line
		Dropped int
	}
	if err := json.Unmarshal(encoded, &rest); err != nil {
		return err
	}
	out.ReturnTypes, out.Output = rest.Types, rest.Output
	if rest.Dropped > 0 {
		out.Complete = false
		out.note(fmt.Sprintf("The last %d prints were past 16 MB and are left out.", rest.Dropped))
	}
	if len(encoded) <= results.PageSize {
		return nil
	}
	var lines []byte
	fitting := 0
	for _, line := range rest.Output {
		if lines = fmt.Appendf(lines, "{\"level\":%q,\"text\":%s}\n", line.Level, line.Text); len(lines) <= results.PageSize {
			fitting++
		}
	}
	out.OutputSavedTo = s.save(call.ID+".output.jsonl", lines, out)
	if len(lines) > wholeUpTo {
		out.Output, out.Complete = rest.Output[:fitting], false
		out.note("output is only the start.")
	}
	return nil
}

func (s *Service) save(name string, text []byte, out *Output) string {
	path, err := s.Results.Save(name, text)
	if err != nil {
		out.note(fmt.Sprintf("The output could not be saved: %v.", err))
		return ""
	}
	if out.SavedTo == "" && out.OutputSavedTo == "" {
		out.note("If this reply is cut, page the saved file with roblox_read_result.")
	}
	return path
}

// locate makes an error name the user's code, and returns the line that it gives, or else the line that raised it.
func locate(message []byte, raisedAt int) ([]byte, int) {
	text := strings.ReplaceAll(string(message), studioChunkName, chunkName)
	if after, located := strings.CutPrefix(text, chunkName); located {
		digits, _, _ := strings.Cut(after, ":")
		if line, err := strconv.Atoi(digits); err == nil {
			return []byte(text), line
		}
	}
	return []byte(text), raisedAt
}
