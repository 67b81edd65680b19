package clients

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"studio-sidecar/backend/clients/textedit"
)

// splice turns one exact text into another. It is how a file gets its very bytes back.
type splice struct {
	Digest string `json:"digest"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	// Text is bytes because it may start or end inside a character.
	Text []byte `json:"text"`
}

func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// spliceBetween gives nil when the splice would hold any part of a key.
func spliceBetween(from, to string) *splice {
	start, tail := 0, 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for tail < min(len(from), len(to))-start && from[len(from)-1-tail] == to[len(to)-1-tail] {
		tail++
	}
	end := len(to) - tail
	for _, key := range keysIn(to) {
		if strings.Contains(to[max(0, start-len(key)+1):min(len(to), end+len(key)-1)], key) && start < end {
			return nil
		}
	}
	return &splice{Digest: digest(from), Start: start, End: len(from) - tail, Text: []byte(to[start:end])}
}

// apply leaves any other text than the one that it was made for as it is.
func (s *splice) apply(text string) (string, bool) {
	if s == nil || s.Digest != digest(text) {
		return text, false
	}
	return textedit.Replace(text, s.Start, s.End, string(s.Text)), true
}
