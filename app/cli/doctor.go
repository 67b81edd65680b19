package cli

import (
	"github.com/spf13/cobra"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/selftest"
)

func doctorCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "Say why Studio or uploads do not work", Args: cobra.NoArgs,
		Long: "Say why Studio or uploads do not work, and what to do.\nThe exit code is 1 if no place is connected or a problem is an error.",
	}
	report := command.Flags().Bool("report", false, "print a report to share, with secrets and user names removed")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if *report {
			return show(cmd.Context(), t, "doctor_report", catalog.None{}, func(out doctor.Report) { t.printf("%s", out.Text) })
		}
		return showAndJudge(cmd.Context(), t, "roblox_doctor", catalog.None{}, t.describeDiagnosis, func(d doctor.Diagnosis) bool { return d.OK })
	}
	return command
}

func (t *terminal) describeDiagnosis(diagnosis doctor.Diagnosis) {
	t.printf("%s.", diagnosis.Summary)
	if len(diagnosis.Problems) == 0 {
		t.printf("No problem found.")
	}
	for _, finding := range diagnosis.Problems {
		t.printf("\n%s (%s): %s\n  %s", finding.Severity, finding.Code, finding.Cause, finding.Fix)
	}
}

func selftestCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{
		Use: "selftest", Short: "Check what Studio Sidecar assumes, against your Studio", Args: cobra.NoArgs,
		Long: "Check what Studio Sidecar assumes, against a running Studio. It changes nothing unless --write is given.\n" +
			"The exit code is 1 if an assumption that it cannot do without fails.",
	}
	target := targetFlags(command)
	write := command.Flags().Bool("write", false, "also try writes, in a scratch folder that is removed at once (needs --place or --studio)")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		named, err := target()
		if err != nil {
			return err
		}
		name := "selftest_read"
		if *write {
			name = "selftest_write"
		}
		return show(cmd.Context(), t, name, selftest.Input{Target: named}, t.describeSelftest)
	}
	return command
}

func (t *terminal) describeSelftest(report selftest.Report) {
	t.printf("%s\n", report.Place)
	counts := map[selftest.Verdict]int{}
	for _, result := range report.Results {
		counts[result.Verdict]++
		t.printf("%-7s %5d ms  %s", result.Verdict, result.Millis, result.Claim)
		for _, note := range []string{result.Detail, result.Otherwise} {
			if note != "" {
				t.printf("%20s%s", "", note)
			}
		}
	}
	t.printf("\n%d hold, %d differ in ways that Studio Sidecar copes with, %d fail, %d skipped.",
		counts[selftest.Holds], counts[selftest.Differs], counts[selftest.Fails], counts[selftest.Skipped])
}
