//go:build unix

package loginitem

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestPathsStayText(t *testing.T) {
	command := Command{`/R&D <é>/100% "$x"\/sidecar`, "start"}
	if want := `Exec="/R&D <é>/100%% \\"\\$x\\"\\\\/sidecar" "start"` + "\n"; !strings.Contains(command.desktopEntry(), want) {
		t.Errorf("the desktop entry is:\n%s", command.desktopEntry())
	}
	var agent struct {
		Words []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(command.launchAgent()), &agent); err != nil || !slices.Equal(agent.Words, command) {
		t.Errorf("the launch agent runs %q (%v)", agent.Words, err)
	}
}
