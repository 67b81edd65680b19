package opencloud

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"studio-sidecar/backend/problem"
)

// Key is an Open Cloud API key. It sits behind a function, so no format verb or encoder can print it.
type Key struct{ reveal func() string }

// ParseKey reads a key as people paste it: padded, quoted, or as a line of an environment file.
func ParseKey(text string) (Key, error) {
	const padding = " \t\r\n\"'`\u00a0\u200b\ufeff“”"
	secret := strings.TrimPrefix(strings.Trim(text, padding), "export ")
	secret = strings.Trim(strings.TrimPrefix(secret, "ROBLOX_API_KEY="), padding)
	var fault string
	switch {
	case secret == "":
		fault = "is empty"
	case strings.HasPrefix(secret, "${") || strings.HasPrefix(secret, "<"):
		fault = "is a placeholder that was never filled in"
	case strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }):
		fault = "contains a space, a line break or another character that keys do not have"
	default:
		return Key{func() string { return secret }}, nil
	}
	return Key{}, problem.Refuse("bad_key", "The Open Cloud key %s.", fault).WithFix("Copy it again from %s.", CredentialsPage)
}

// Reveal returns the secret itself, for the keychain and for Open Cloud alone.
func (k Key) Reveal() string {
	if k.reveal == nil {
		return ""
	}
	return k.reveal()
}

// Fingerprint tells keys apart and is safe to store.
func (k Key) Fingerprint() string {
	sum := sha256.Sum256([]byte("studio-sidecar key\x00" + k.Reveal()))
	return fmt.Sprintf("%x", sum[:8])
}

// redact removes the key from a reply that echoes it. A very short one would match ordinary text.
func (k Key) redact(reply []byte) []byte {
	if len(k.Reveal()) < 12 {
		return reply
	}
	return bytes.ReplaceAll(reply, []byte(k.Reveal()), []byte("[key]"))
}

// KeyInfo is what Roblox says about a key.
type KeyInfo struct {
	Name    string  `json:"name"`
	UserID  ID      `json:"authorizedUserId"`
	Scopes  []Scope `json:"scopes"`
	Enabled bool    `json:"enabled"`
	Expired bool    `json:"expired"`
	Expires string  `json:"expirationTimeUtc"`
}

// Scope is one API that a key may use.
type Scope struct {
	Name       string   `json:"name"`
	Operations []string `json:"operations"`
}

// Introspect asks Roblox about the session's key.
func (s Session) Introspect(ctx context.Context) (info KeyInfo, err error) {
	r := request{lane: "introspect", method: http.MethodPost, host: apiHost, path: "/api-keys/v1/introspect", public: true}
	err = s.do(ctx, r.withJSON(map[string]string{"apiKey": s.key.Reveal()}), &info)
	return info, err
}
