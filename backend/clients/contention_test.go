package clients_test

import (
	"context"
	"os"
	"testing"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
)

func TestClaudeDesktopIsWrittenOnlyAfterItHasQuit(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(desktopFile, "{}")
	for _, program := range []string{
		"/Applications/Claude.app/Contents/MacOS/Claude",
		`C:\Program Files\WindowsApps\Claude_1.2_x64__pzs8sxrjxfjjc\app\Claude.exe`,
		`C:\Users\x\AppData\Local\AnthropicClaude\app-1.2\claude.exe`,
	} {
		d.running.Store(&program)
		d.contains(d.refuses(clients.CodeRunning, named("claude-desktop")).Problem.Fix, "Quit Claude Desktop")
		d.equal(d.read(desktopFile), "{}")
	}

	// It saves its settings as it quits.
	d.call.OnProgress = func(catalog.Progress) {
		d.write(desktopFile, `{"saved": true}`)
		d.running.Store(new(`C:\Users\x\.local\bin\claude.exe`))
	}
	in := named("claude-desktop")
	in.WaitSeconds = 90
	d.succeeds(d.try(in), nil)
	d.equal(d.value(desktopFile, "saved"), true)
	d.is("claude-desktop", clients.Registered)
}

func TestAnEntryThatTheClientDroppedNeedsRepair(t *testing.T) {
	d := newDesk(t, "linux")
	d.add("claude-desktop")
	d.write(desktopFile, `{"preferences": {}}`)
	d.contains(d.is("claude-desktop", clients.NeedsRepair).Reason, "dropped")
	d.equal(d.add("claude-desktop").Action, clients.Repaired)
	d.write(desktopFile, `{"preferences": {}}`)
	d.remove("claude-desktop")
	d.is("claude-desktop", clients.NotRegistered)
}

func TestClaudeCodesFileIsWrittenOnlyUnderItsLock(t *testing.T) {
	d := newDesk(t, "linux")
	text, lock := `{"mcpServers": {`+originalEntry+`}}`, d.path(claudeFile+".lock")
	d.write(claudeFile, text)
	d.must(os.Mkdir(lock, 0o700))
	fresh := time.Now().Add(time.Hour)
	d.must(os.Chtimes(lock, fresh, fresh))
	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	report, err := d.service().Add(impatient, &d.call, named("claude-code"))
	d.must(err)
	d.equal(d.read(claudeFile), text)
	d.equal(report.Results[0].Problem.Code, "config_locked")

	d.must(os.Remove(lock))
	var held bool
	// Storing the key comes between the last read and the write.
	d.onStore = func() { held = os.IsExist(os.Mkdir(lock, 0o700)) }
	d.add("claude-code")
	d.equal(held, true)
	d.must(os.Mkdir(lock, 0o700))
}

func TestALockLeftByACrashIsTakenOver(t *testing.T) {
	d := newDesk(t, "linux")
	lock, earlier := d.path(claudeFile+".lock"), time.Now().Add(-time.Hour)
	d.must(os.Mkdir(lock, 0o700))
	d.must(os.Chtimes(lock, earlier, earlier))
	d.add("claude-code")
	_, err := os.Stat(lock)
	d.equal(os.IsNotExist(err), true)
}

func TestAFileThatChangesJustBeforeTheWriteIsReadAgain(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(cursorFile, `{"mcpServers": {`+originalEntry+`}}`)
	// Storing the key comes between the last read and the write.
	d.onStore = func() { d.edit(cursorFile, "{", `{"late": true, `) }
	d.add("cursor")
	d.equal(d.value(cursorFile, "late"), true)
	d.is("cursor", clients.Registered)
}
