package doctor

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/studio"
)

func TestOnlyAFresh401FromStudioMCPCounts(t *testing.T) {
	now := time.Now().UTC().Truncate(time.Second)
	fresh, old := now.Format("2006-01-02T15:04:05")+".401Z", now.Add(-time.Hour).Format(time.RFC3339)
	for line, want := range map[string]bool{
		fresh + ",1.5,0a1c,6,Warning [FLog::StudioMCP] HTTP 401 Unauthorized\r":       true,
		fresh + ",1.5,0a1c,6 [FLog::Network] ws://127.0.0.1:13469/studio status=401.": true,
		old + ",1.5,0a1c,6,Warning [FLog::StudioMCP] HTTP 401 Unauthorized":           false,
		fresh + ",401.401,401,6,Info [FLog::StudioMCP] connected after 1401 ms":       false,
		fresh + ",1.5,401a,6,Info [FLog::StudioMCP] connected":                        false,
		fresh + ",1.5,0a1c,6,Warning https://apis.roblox.com/x answered 401":          false,
	} {
		dir := t.TempDir()
		log := strings.Repeat("an earlier line\n", 50_000) + line + "\n"
		if err := os.WriteFile(filepath.Join(dir, "0.747_Studio_1_last.log"), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := loggedUnauthorized(dir, 13469, now); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestAReportNamesNobody(t *testing.T) {
	const home = `C:\Users\Zoë Ng`
	for text, want := range map[string]string{
		`C:\Users\Zoë Ng\AppData\x.exe`:               `~\AppData\x.exe`,
		`path="c:\\users\\ZOË NG\\a.rbxl"`:            `path="~\\a.rbxl"`,
		`C:/Users/Zoë Ng/a.rbxl`:                      `~/a.rbxl`,
		`C:\Users\ZOENG~1\a and /Users/sam/b`:         `C:\Users\[user]\a and /Users/[user]/b`,
		`D:\zng\Zoë Ng's game.rbxl, amazngly`:         `D:\[user]\[user]'s game.rbxl, amazngly`,
		`"x-api-key": "abcd1234efgh" token=abcdefgh1`: `"x-api-key": "[secret]" token=[secret]`,
		"a " + strings.Repeat("Ab3+x/", 30) + " b":    "a [secret] b",
		"version-0123456789abcdef, process 4120":      "version-0123456789abcdef, process 4120",
	} {
		if got := anonymise(text, home, []string{"Zoë Ng", "zng", "", "a"}); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnUnattachedStudioRaisesTheAlarmOnlyAfterItsStartUp(t *testing.T) {
	for age, want := range map[time.Duration]Severity{time.Second: Info, inventory.StartUpTime + time.Second: Error} {
		if got := notAttached([]inventory.Window{{StartedAt: time.Now().Add(-age)}}, Error); got.Severity != want {
			t.Errorf("after %v: %+v", age, got)
		}
	}
}

func TestEveryCodeHasASectionInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/troubleshooting.md")
	if err != nil {
		t.Fatal(err)
	}
	codes := []string{
		install.CodeUnavailable, install.CodeMissing, install.CodeStubMissing,
		studio.CodeStubFailed, studio.CodeOutdated, studio.CodeTooOld, studio.CodeFrozen, "unknown_reply",
	}
	sources, _ := filepath.Glob("*.go")
	for _, name := range sources {
		source, _ := os.ReadFile(name)
		for _, match := range regexp.MustCompile(`(?:Found\([^"]+|\.Code = )"([a-z_]+)"`).FindAllSubmatch(source, -1) {
			codes = append(codes, string(match[1]))
		}
	}
	if len(codes) < 20 {
		t.Fatalf("found only %q", codes)
	}
	for _, code := range codes {
		if !strings.Contains(string(manual), "### `"+code+"`") {
			t.Errorf("%s has no section", code)
		}
	}
}
