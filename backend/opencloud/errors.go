package opencloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"studio-sidecar/backend/problem"
)

// The codes of this package's problems. Only after CodeFailing may a write have had an effect.
const (
	CodeUnreachable  = "cloud_unreachable"
	CodeFailing      = "cloud_failing"
	CodeRateLimited  = "rate_limited"
	CodeKeyRejected  = "key_rejected"
	CodeModerated    = "account_moderated"
	CodeForbidden    = "cloud_forbidden"
	CodeNotFound     = "asset_not_found"
	CodeQuota        = "quota_used"
	CodePrice        = "price_not_approved"
	CodeNameFiltered = "name_filtered"
	CodeNameLength   = "name_length"
	CodeNoUpdates    = "update_unsupported"
	CodeRefused      = "cloud_refused"
)

// CredentialsPage is where keys are made and edited.
const CredentialsPage = "create.roblox.com/dashboard/credentials"

const statusCancelled = 499

func transportProblem(err error, connected bool) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if !connected {
		return problem.New(CodeUnreachable, "Roblox cannot be reached (%v).", err).WithFix("Check the network connection.")
	}
	return problem.New(CodeFailing, "Roblox's reply was lost (%v).", err).WithFix("Check the network connection.")
}

func decodeReply(status int, body []byte, into any) error {
	if status != http.StatusOK {
		return explain(status, messageIn(body))
	}
	// Some services report an error under HTTP 200.
	var listed struct{ Errors []json.RawMessage }
	if json.Unmarshal(body, &listed) == nil && len(listed.Errors) > 0 {
		return explain(status, messageIn(body))
	}
	if json.Unmarshal(body, into) != nil {
		return unreadable()
	}
	return nil
}

func unreadable() *problem.Problem {
	return problem.New(CodeFailing, "Roblox's reply was not in the expected form.").
		WithFix("Check for a proxy or a sign-in page on this network.")
}

// explain turns Roblox's status and words into a problem. Its words are always passed on.
func explain(status int, message string) *problem.Problem {
	says := func(words string) bool { return strings.Contains(strings.ToLower(message), words) }
	message = strings.TrimSuffix(cmp.Or(message, http.StatusText(status), "no reason given"), ".")
	refusal := func(code string) *problem.Problem { return problem.New(code, "Roblox refused: %s.", message) }
	switch {
	case status >= http.StatusInternalServerError || status == statusCancelled || status == http.StatusRequestTimeout:
		return problem.New(CodeFailing, "Roblox's servers failed (HTTP %d: %s).", status, message).
			WithFix("The fault is on Roblox's side; see status.roblox.com.")
	case says("user is moderated"):
		return refusal(CodeModerated).WithFix("Sign in to roblox.com as the key's owner to see why.")
	case status == http.StatusUnauthorized || says("api key") || says("scope"):
		return refusal(CodeKeyRejected).
			WithFix("At %s, check that the key is enabled, has Assets read and write, and allows this IP address.", CredentialsPage)
	case says("upload") && says("quota"):
		return refusal(CodeQuota).WithFix("Wait until the quota resets.")
	case status == http.StatusTooManyRequests:
		return refusal(CodeRateLimited).WithFix("Try again later.")
	case status == http.StatusForbidden:
		return refusal(CodeForbidden).WithFix("Check that the key's owner may manage this creator's assets.")
	case status == http.StatusNotFound:
		return refusal(CodeNotFound).WithFix("Check the id.")
	case says("name") && says("moderated"):
		return refusal(CodeNameFiltered).WithFix("Use a neutral name and description.")
	case says("name length"):
		return refusal(CodeNameLength).WithFix("Use a shorter name.")
	case says("updating") && says("not supported"):
		return refusal(CodeNoUpdates).WithFix("Upload the file as a new asset, which gets a new id.")
	case says("price") || says("fee"):
		return refusal(CodePrice).WithFix("Only the person can approve a price, by uploading the file themselves.")
	default:
		return refusal(CodeRefused)
	}
}

// messageIn finds the words in any of Roblox's error shapes. A proxy's HTML page has none.
func messageIn(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) != nil {
		value = strings.TrimSpace(string(body))
	}
	message := strings.Join(strings.Fields(wordsIn(value)), " ")
	if strings.HasPrefix(message, "<") {
		return ""
	}
	return strings.ToValidUTF8(message[:min(len(message), 500)], "")
}

func wordsIn(value any) string {
	var words []string
	switch typed := value.(type) {
	case string:
		return typed
	case []any:
		for _, item := range typed {
			words = append(words, wordsIn(item))
		}
	case map[string]any:
		byField, _ := typed["errors"].(map[string]any)
		for _, field := range slices.Sorted(maps.Keys(byField)) {
			words = append(words, field+": "+wordsIn(byField[field]))
		}
		if len(words) == 0 {
			return cmp.Or(wordsIn(typed["message"]), wordsIn(typed["errors"]), wordsIn(typed["error"]), wordsIn(typed["title"]), wordsIn(typed["code"]))
		}
	}
	return strings.Join(words, " ")
}
