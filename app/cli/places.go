package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/extract"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rawluau"
)

// targetFlags adds --place and --studio to a command, and returns what reads them.
func targetFlags(command *cobra.Command) func() (place.Target, error) {
	named := command.Flags().String("place", "", "the place: an id, a link or a place file")
	studioID := command.Flags().String("studio", "", "the Studio's id, when two have the place open")
	return func() (target place.Target, err error) {
		if *named != "" {
			target, err = parsePlace(hubclient.ThisProcess(catalog.FaceCLI), *named)
		}
		target.StudioID = *studioID
		return target, err
	}
}

func luauCommand(t *terminal) *cobra.Command {
	var in rawluau.Input
	var file string
	command := &cobra.Command{
		Use: "luau [CODE]", Short: "Run Luau in a place", Args: cobra.MaximumNArgs(1),
		Example: `  studio-sidecar luau --place 123456 'return workspace.Gravity'
  studio-sidecar luau --place Obby.rbxl --file fix.luau`,
	}
	target := targetFlags(command)
	command.Flags().StringVar(&file, "file", "", "read the code from this file, or from standard input for -")
	command.Flags().StringVar((*string)(&in.DataModel), "in", string(place.Edit), "Edit, or during a playtest Server or Client")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case (len(args) == 1) == (file != ""):
			err = problem.Refuse("bad_arguments", "Give the code either as an argument or with --file.")
		case file != "":
			in.Code, err = t.readText(file)
		default:
			in.Code = args[0]
		}
		if err == nil {
			in.Target, err = target()
		}
		if err != nil {
			return err
		}
		return show(cmd.Context(), t, "roblox_luau_safe", in, t.describeLuau)
	}
	return command
}

// describeLuau puts the result alone on standard output, so that it can be piped.
func (t *terminal) describeLuau(out rawluau.Output) {
	for _, line := range out.Output {
		text := string(line.Text)
		_ = json.Unmarshal(line.Text, &text)
		_, _ = fmt.Fprintf(t.err, "%s: %s\n", line.Level, plain(text))
	}
	switch {
	case !out.OK:
		_, _ = fmt.Fprintln(t.err, plain(out.Result))
	case isTerminal(t.out):
		t.printf("%s", out.Result)
	default:
		_, _ = fmt.Fprintln(t.out, out.Result)
	}
	if !out.Complete {
		_, _ = fmt.Fprintln(t.err, plain(out.Note), out.SavedTo, out.OutputSavedTo)
	}
}

func extractCommand(t *terminal) *cobra.Command {
	var in extract.Input
	command := &cobra.Command{
		Use: "extract DIR", Short: "Write a place's scripts to a folder", Args: cobra.ExactArgs(1),
		Example: "  studio-sidecar extract --place 123456 snapshots/obby",
	}
	target := targetFlags(command)
	command.Flags().BoolVar(&in.Overwrite, "overwrite", false, "also replace files edited on disk, or another place's snapshot")
	command.Flags().BoolVar(&in.Rojo, "rojo", false, "write a project that Rojo builds, to move the game into git")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if in.Target, err = target(); err != nil {
			return err
		}
		in.OutDir = args[0]
		return show(cmd.Context(), t, "roblox_extract_place", in, t.describeExtraction)
	}
	return command
}

func (t *terminal) describeExtraction(out extract.Output) {
	t.printf("%s has %d scripts (%d bytes) of %s: %d files written, %d removed.",
		out.OutDir, out.ScriptCount, out.TotalBytes, out.StudioName, out.WrittenCount, out.RemovedCount)
	for _, path := range out.Unreadable {
		t.printf("Studio would not let %s be read.", path)
	}
	for _, path := range out.Unsettled {
		t.printf("%s kept changing, so its file may be behind.", path)
	}
	if out.ProjectFile != "" {
		t.printf("%s", out.Note)
	}
	if out.KeptCopies != "" {
		t.printf("Copies of the replaced files are in %s.", out.KeptCopies)
	}
}
