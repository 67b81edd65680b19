package doctor

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/version"
)

const reportedLogSize = 4 << 10

// Report is a diagnosis as text that is safe to post in public.
type Report struct {
	Text string `json:"text"`
}

func (s *Service) report(ctx context.Context, call *catalog.Call, _ catalog.None) (Report, error) {
	exam, diagnosis, err := s.examine(ctx, call.Caller, true)
	if err != nil {
		return Report{}, err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Studio Sidecar %s on %s/%s, %s\n%s.\n", version.Current, runtime.GOOS, runtime.GOARCH, time.Now().UTC().Format(time.RFC3339), diagnosis.Summary)
	for _, finding := range diagnosis.Problems {
		fmt.Fprintf(&text, "\n%s %s: %s\n  %s\n", finding.Severity, finding.Code, finding.Cause, finding.Fix)
	}
	writeProcesses(&text, exam.Studios)
	if log := tail(s.LogFile, reportedLogSize); log != "" {
		fmt.Fprintf(&text, "\nEnd of the log:\n%s", log)
	}
	home, _ := os.UserHomeDir()
	return Report{anonymise(s.Redact(text.String()), home, userNames(home))}, nil
}

func writeProcesses(text *strings.Builder, overview inventory.Overview) {
	fmt.Fprintf(text, "\nStudios: %d\n", len(overview.Studios))
	for _, w := range overview.Studios {
		fmt.Fprintln(text, strings.TrimRight(fmt.Sprintf("  %s: %s %s", w.State, w.Label(), w.ExecutablePath), " "))
	}
	fmt.Fprintf(text, "\nStudioMCP processes on port %d: %d\n", overview.BrokerPort, len(overview.MCPProcesses))
	for _, stub := range overview.MCPProcesses {
		fmt.Fprintf(text, "  %s %d: %s, %s old, %s\n", stub.Role, stub.PID, stub.Owner(), time.Since(stub.StartedAt).Round(time.Second), stub.ExecutablePath)
	}
}

func userNames(home string) []string {
	names := []string{filepath.Base(home), os.Getenv("USER"), os.Getenv("USERNAME")}
	if account, err := user.Current(); err == nil {
		names = append(names, account.Name, account.Username[strings.LastIndex(account.Username, `\`)+1:])
	}
	return names
}

// anonymise removes the person's names, anyone's home folder, and whatever looks like a key.
func anonymise(text, home string, names []string) string {
	replace := func(pattern, with string) { text = regexp.MustCompile(pattern).ReplaceAllString(text, with) }
	literal := func(word string) string { return regexp.QuoteMeta(strings.ToValidUTF8(word, "")) }
	// The log doubles backslashes, and Studio writes either slash.
	if parts := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' }); len(parts) > 1 {
		for i, part := range parts {
			parts[i] = literal(part)
		}
		replace(`(?i)/?`+strings.Join(parts, `[/\\]+`)+`([^\pL\pN]|$)`, "~$1")
	}
	replace(`(?i)([/\\](?:Users|home)[/\\]+)[^/\\\n"]+`, "${1}[user]")
	for _, name := range names {
		// A name of a letter or two would blank ordinary words, and identifies nobody outside a path.
		if len(name) > 2 {
			replace(`(?i)(^|[^\pL\pN\[])`+literal(name)+`([^\pL\pN]|$)`, "${1}[user]$2")
		}
	}
	replace(`(?i)((?:key|token|secret|password|cookie)\\?["']?\s*[=:]\s*\\?["']?)[^\s"'\\]{8,}`, "${1}[secret]")
	replace(`[A-Za-z0-9+/=]{100,}|[A-Za-z0-9+_=-]{44,}`, "[secret]")
	return text
}
