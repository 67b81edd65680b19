package cli

import (
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
)

const (
	barWidth  = 24
	textWidth = 48
	clearLine = "\r\x1b[K"
)

func (t *terminal) showProgress(progress catalog.Progress) {
	if !isTerminal(t.err) {
		// A script's log gets no bars, but should say why the command seems stuck.
		if progress.NeedsPerson && progress.Text != t.lastWait {
			t.lastWait = progress.Text
			_, _ = fmt.Fprintln(t.err, plain(progress.Text))
		}
		return
	}
	line := strings.ReplaceAll(plain(progress.Text), "\n", " ")
	if progress.Total > 0 {
		done := min(progress.Done, progress.Total)
		filled := strings.Repeat("=", int(done*barWidth/progress.Total))
		line = fmt.Sprintf("[%-*s] %3d%% %.*s", barWidth, filled, done*100/progress.Total, textWidth, line)
	}
	t.progressing = true
	_, _ = fmt.Fprint(t.err, clearLine, line)
}

func (t *terminal) clearProgress() {
	if t.progressing {
		t.progressing = false
		_, _ = fmt.Fprint(t.err, clearLine)
	}
}
