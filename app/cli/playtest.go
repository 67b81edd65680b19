package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/capture"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/playtest"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/scenario"
	"studio-sidecar/platform/atomicfile"
)

func playtestCommand(t *terminal) *cobra.Command {
	var in playtest.Input
	var junit string
	command := &cobra.Command{
		Use: "playtest [SCENARIO]", Short: "Play the game and get a verdict", Args: cobra.MaximumNArgs(1),
		Long: "Play the game and get a verdict. SCENARIO is a file, or the name of one of the project's. Without it, this is a smoke test.",
		Example: `  studio-sidecar playtest --place 123456
  studio-sidecar playtest shop --validation ci --junit report.xml --yes`,
	}
	target := targetFlags(command)
	command.Flags().StringVar(&in.Project, "project", "", "the project's folder, if not this one")
	command.Flags().StringVar(&in.Validation, "validation", "", "a validation profile that must pass first")
	command.Flags().StringVar(&junit, "junit", "", "also write the report to this file, as JUnit XML")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if in.Target, err = target(); err == nil && len(args) == 1 {
			in.Scenario, err = scenarioArgument(args[0])
		}
		if err != nil {
			return err
		}
		report, err := fetch[playtest.Report](cmd.Context(), t, "roblox_playtest", in)
		if err == nil && junit != "" {
			err = copyFile(filepath.Join(report.Artifacts, playtest.JUnitFile), junit)
		}
		if err == nil {
			err = t.describePlaytest(report)
		}
		if err == nil && !report.Passed {
			return reported(problem.Failed)
		}
		return err
	}
	return command
}

func scenarioArgument(named string) (json.RawMessage, error) {
	if info, err := os.Stat(named); err != nil || info.IsDir() {
		return json.Marshal(scenario.Scenario{Name: named})
	}
	read, err := scenario.Read(named)
	if err != nil {
		return nil, problem.From(err).WithOutcome(problem.Refused)
	}
	return json.Marshal(read)
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return atomicfile.Write(to, content, 0o644)
}

func (t *terminal) describePlaytest(report playtest.Report) error {
	if t.json {
		return t.printJSON(report)
	}
	for _, step := range report.Steps {
		t.printf("%-9s %-11s %s", step.Status, step.Step, step.Title)
		if why := step.Why(); why != "" {
			t.printf("%22s%s", "", why)
		}
	}
	for _, line := range report.Errors {
		t.describeLine(line)
	}
	verdict := map[bool]string{true: "passed", false: "failed"}[report.Passed]
	t.printf("%s", strings.TrimSpace(fmt.Sprintf("%s %s. The report is in %s. %s", report.Scenario, verdict, report.Artifacts, report.Note)))
	return nil
}

func (t *terminal) describeLine(line console.Line) {
	repeats := ""
	if line.Count > 1 {
		repeats = fmt.Sprintf(" (%d times)", line.Count)
	}
	t.printf("%s %-6s %-7s %s%s", line.Time.Local().Format(time.TimeOnly), line.DataModel, line.Level, line.Text, repeats)
	if line.Script != "" {
		t.printf("%24sat %s", "", line.Location)
	}
}

func consoleCommand(t *terminal) *cobra.Command {
	var in console.Input
	command := &cobra.Command{
		Use: "console", Short: "Show Studio's output", Args: cobra.NoArgs, Example: "  studio-sidecar console --level warning",
	}
	target := targetFlags(command)
	command.Flags().StringVar((*string)(&in.DataModel), "in", "", "only Edit, Server or Client")
	command.Flags().StringVar((*string)(&in.Level), "level", "", "only this level and worse: info, warning or error")
	command.Flags().StringVar(&in.Filter, "filter", "", "only lines with this text")
	command.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		in.Target, err = target()
		all := console.Page{More: true, Lines: []console.Line{}}
		for err == nil && all.More {
			earlier := all.Lines
			all, err = fetch[console.Page](cmd.Context(), t, "roblox_console", in)
			in.Cursor, all.Lines = all.Cursor, append(earlier, all.Lines...)
		}
		if err != nil {
			return err
		} else if t.json {
			return t.printJSON(all)
		}
		for _, line := range all.Lines {
			t.describeLine(line)
		}
		return nil
	}
	return command
}

func captureCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{
		Use: "capture FILE", Short: "Save a picture of the viewport: exact as .png, quick as .jpg", Args: cobra.ExactArgs(1),
		Example: "  studio-sidecar capture lobby.png",
	}
	target := targetFlags(command)
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		in := capture.Input{Save: true, Format: map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}[strings.ToLower(filepath.Ext(args[0]))]}
		if in.Format == "" {
			return problem.Refuse("bad_arguments", "%s ends in neither .png nor .jpg.", args[0])
		}
		if in.Target, err = target(); err != nil {
			return err
		}
		picture, err := fetch[capture.Picture](cmd.Context(), t, "roblox_capture", in)
		if err == nil {
			err = copyFile(picture.SavedTo, args[0])
		}
		if picture.SavedTo = args[0]; err != nil {
			return err
		} else if t.json {
			return t.printJSON(picture)
		}
		t.printf("Saved %s, %d by %d.", args[0], picture.Width, picture.Height)
		return nil
	}
	return command
}
