package notify

import (
	"context"
	"os/exec"
)

const script = `on run argv
	display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)
end run`

// The app's name comes first, so that a title starting with a dash is never read as an option.
func send(ctx context.Context, title, body string) error {
	return exec.CommandContext(ctx, "/usr/bin/osascript", "-e", script, "--", appName, title, body).Run()
}
