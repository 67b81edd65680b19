package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/scripts"
)

func searchCommand(t *terminal) *cobra.Command {
	var in scripts.SearchInput
	command := &cobra.Command{
		Use: "search [TEXT]", Short: "Search a place's scripts, or find instances", Args: cobra.MaximumNArgs(1),
		Example: "  studio-sidecar search --regex 'wait\\(\\d'\n  studio-sidecar search --class BasePart --tag Coin",
	}
	target, flags := targetFlags(command), command.Flags()
	flags.BoolVar(&in.Regex, "regex", false, "TEXT is a regular expression")
	flags.BoolVar(&in.CaseSensitive, "case-sensitive", false, "match case")
	flags.StringVar(&in.Root, "root", "", "only under this path")
	flags.StringVar(&in.Name, "name", "", "only those with this in their name")
	flags.StringVar(&in.ClassName, "class", "", "only those of this class")
	flags.StringVar(&in.Tag, "tag", "", "only those with this tag")
	flags.StringVar(&in.Attribute, "attribute", "", "only those with this attribute")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		in.Query = strings.Join(args, "")
		if in.Target, err = target(); err != nil {
			return err
		}
		var all scripts.SearchOutput
		for more := true; more; more = in.Offset > 0 {
			page, err := fetch[scripts.SearchOutput](cmd.Context(), t, "roblox_search", in)
			if err != nil {
				return err
			}
			all.Total, all.Note, in.Offset = page.Total, page.Note, page.NextOffset
			all.Matches, all.Instances = append(all.Matches, page.Matches...), append(all.Instances, page.Instances...)
		}
		if t.json {
			return t.printJSON(all)
		}
		for _, match := range all.Matches {
			t.printf("%s:%d: %s", match.Path, match.Line, match.Text)
		}
		t.describeInstances(all.Instances)
		if all.Total == 0 || all.Note != "" {
			t.printf("%s", cmp.Or(all.Note, "Nothing matches."))
		}
		return nil
	}
	return command
}

func inspectCommand(t *terminal) *cobra.Command {
	in := inspect.Input{Depth: new(int)}
	command := &cobra.Command{
		Use: "inspect [PATH]...", Short: "Show instances and what is under them",
		Example: "  studio-sidecar inspect Workspace/Map --depth 3",
	}
	target := targetFlags(command)
	command.Flags().IntVar(in.Depth, "depth", 1, "levels of children")
	command.Flags().StringSliceVar(&in.Properties, "property", nil, "show these properties")
	command.Flags().BoolVar(&in.Selection, "selection", false, "show what is selected in Studio")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		in.Paths = args
		if in.Target, err = target(); err != nil {
			return err
		}
		var all inspect.Output
		for more := true; more; more = in.Offset > 0 {
			page, err := fetch[inspect.Output](cmd.Context(), t, "roblox_inspect", in)
			if err != nil {
				return err
			}
			all.Total, all.Problems, all.Instances, in.Offset = page.Total, page.Problems, append(all.Instances, page.Instances...), page.NextOffset
		}
		if t.json {
			return t.printJSON(all)
		}
		t.describeInstances(all.Instances)
		if len(all.Problems) > 0 {
			return all.Problems[0]
		}
		return nil
	}
	return command
}

func (t *terminal) describeInstances(instances []inspect.Instance) {
	for _, instance := range instances {
		t.printf("%s (%s)", instance.Path, instance.ClassName)
		for i, values := range [][]byte{instance.Properties, instance.Attributes, instance.Tags} {
			if len(values) > 0 {
				t.printf("  %s: %s", []string{"properties", "attributes", "tags"}[i], values)
			}
		}
	}
}
