package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

// terminal is what every command shares: the streams, the global flags and the connection to the hub.
type terminal struct {
	in, out, err *os.File
	json, yes    bool

	client      *hubclient.Client
	progressing bool
	lastWait    string
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// hub returns the connection, which starts the hub when it is first used.
func (t *terminal) hub() (*hubclient.Client, error) {
	if t.client != nil {
		return t.client, nil
	}
	caller := hubclient.ThisProcess(catalog.FaceCLI)
	caller.Client = "Terminal"
	switch {
	case t.yes:
		caller.Asking = catalog.AskYes
	case isTerminal(t.in) && isTerminal(t.err):
		caller.Asking = catalog.AskPrompt
	}
	options, err := hubclient.OwnHub(caller)
	if err == nil {
		t.client = hubclient.New(options)
	}
	return t.client, err
}

func (t *terminal) close() {
	if t.client != nil {
		t.client.Close()
	}
}

// finish makes a call with progress and prompts. Its error is the reply's problem.
func (t *terminal) finish(ctx context.Context, name string, in any) (wire.Reply, error) {
	client, err := t.hub()
	if err != nil {
		return wire.Reply{}, err
	}
	arguments, err := wire.Encode(in)
	if err != nil {
		return wire.Reply{}, err
	}
	defer t.clearProgress()
	reply := client.Finish(ctx, name, arguments, hubclient.Hooks{Progress: t.showProgress, Ask: t.asker(ctx)})
	if reply.Problem != nil {
		return reply, reply.Problem
	}
	return reply, nil
}

// fetch calls an operation and prints nothing.
func fetch[Out any](ctx context.Context, t *terminal, name string, in any) (out Out, err error) {
	reply, err := t.finish(ctx, name, in)
	if err == nil {
		err = json.Unmarshal(reply.Result, &out)
	}
	return out, err
}

// show calls an operation and prints its result, as JSON or through describe. The exit code follows its outcome.
func show[Out any](ctx context.Context, t *terminal, name string, in any, describe func(Out)) error {
	reply, err := t.finish(ctx, name, in)
	if err != nil {
		return err
	}
	var out Out
	if t.json {
		err = t.printResult(reply)
	} else if err = json.Unmarshal(reply.Result, &out); err == nil {
		describe(out)
	}
	if err == nil && reply.Outcome != problem.Applied {
		return reported(reply.Outcome)
	}
	return err
}

// report is show for a result that the command has judged itself.
func report[Out any](t *terminal, out Out, outcome problem.Outcome, describe func(Out)) error {
	if !t.json {
		describe(out)
	} else if err := t.printJSON(out); err != nil {
		return err
	}
	if outcome != problem.Applied {
		return reported(outcome)
	}
	return nil
}

// printResult adds any pictures to the result, in base64.
func (t *terminal) printResult(reply wire.Reply) error {
	var fields map[string]json.RawMessage
	if len(reply.Images) == 0 || json.Unmarshal(reply.Result, &fields) != nil {
		return t.printJSON(reply.Result)
	}
	fields["images"], _ = wire.Encode(reply.Images)
	return t.printJSON(fields)
}

func (t *terminal) printJSON(value any) error {
	encoder := json.NewEncoder(t.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printf prints a line for a person.
func (t *terminal) printf(format string, args ...any) {
	_, _ = fmt.Fprintln(t.out, plain(fmt.Sprintf(format, args...)))
}

// plain keeps names and sources from steering the terminal, which could hide part of a prompt.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
