package activity

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	format = 1
	// textLimit keeps a large script from pushing everything else out of the log.
	textLimit = 4 << 10
	// shortestSecret keeps a placeholder key such as "x" from blanking ordinary text.
	shortestSecret = 8
	hidden         = "[secret]"
)

// Record is one line of the log. A call that changes something has two with one id:
// its intent, with no outcome, and then its outcome.
type Record struct {
	Format int          `json:"format"`
	ID     string       `json:"id"`
	Time   time.Time    `json:"time"`
	Client string       `json:"client"`
	Face   catalog.Face `json:"face"`
	Tool   string       `json:"tool"`
	// Within names the batch or scenario tool that the call was a part of.
	Within  string         `json:"within,omitempty"`
	Effect  catalog.Effect `json:"effect,omitempty"`
	Summary string         `json:"summary,omitempty"`
	Place   *place.Studio  `json:"place,omitempty"`
	// Arguments is their JSON text, which ends in an ellipsis when it was too long to keep.
	Arguments string          `json:"arguments,omitempty"`
	Decision  string          `json:"decision,omitempty"`
	Outcome   problem.Outcome `json:"outcome,omitempty"`
	Code      string          `json:"code,omitempty"`
	Cause     string          `json:"cause,omitempty"`
	Millis    int64           `json:"millis,omitempty"`
}

// secretField finds the text of a field that is named like a secret, in JSON or in JSON inside a string.
var secretField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:api[-_]?key|token|secret|password|authorization|cookie)\\*"\s*:\s*\\*")(?:[^"\\]|\\+[^"\\])+`)
})

// Conceal keeps a secret out of all later records, wherever in them it turns up.
func (l *Log) Conceal(secret string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret && !slices.Contains(l.secrets, secret) {
		l.secrets = append(l.secrets, secret)
	}
}

// Redact removes every concealed secret from a text.
func (l *Log) Redact(text string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.redact(text)
}

func (l *Log) redact(text string) string {
	for _, secret := range l.secrets {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	return text
}

// fitToKeep removes known secrets before it cuts, so that half of one is never left.
func (l *Log) fitToKeep(text string) string {
	text = l.redact(text)
	if len(text) > textLimit {
		text = strings.ToValidUTF8(text[:textLimit], "") + "…"
	}
	return secretField().ReplaceAllString(text, "${1}"+hidden)
}
