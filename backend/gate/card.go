package gate

import (
	"reflect"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
)

// Request is one call that wants to pass.
type Request struct {
	Tool    string          `json:"tool"`
	Effect  catalog.Effect  `json:"effect"`
	Place   *place.Studio   `json:"place,omitempty"`
	Preview catalog.Preview `json:"preview"`
	// Off is set for a tool that is denied until the person enables it.
	Off bool `json:"-"`
}

// Reading is the mildest request that a tool can make. If that is refused, every use of it is.
func Reading(tool catalog.About) Request {
	return Request{Tool: tool.Name, Effect: catalog.Read, Off: tool.Off, Preview: catalog.Preview{Summary: tool.Title}}
}

// Same reports whether approving one request is approving the other.
func (r Request) Same(other Request) bool {
	return r.Tool == other.Tool && r.Effect == other.Effect && samePlace(r.Place, other.Place) && reflect.DeepEqual(r.Preview, other.Preview)
}

func samePlace(a, b *place.Studio) bool {
	if a == nil || b == nil {
		return a == b
	}
	// A debug id is not known during a playtest.
	return a.StudioID == b.StudioID && a.Key() == b.Key() && (a.DebugID == b.DebugID || a.DebugID == "" || b.DebugID == "")
}

// Choice is a button on a card.
type Choice string

// The choices. AllowHere lasts until that Studio closes, for that client; AllowAlways is for the tool.
const (
	Deny        Choice = "deny"
	Allow       Choice = "allow"
	AllowHere   Choice = "allowHere"
	AllowAlways Choice = "allowAlways"
)

// Card waits for the person. It holds requests to approve, several for a batch, or else a question.
type Card struct {
	ID        string            `json:"id"`
	Client    string            `json:"client"`
	Requests  []Request         `json:"requests"`
	Question  *catalog.Question `json:"question,omitempty"`
	Choices   []Choice          `json:"choices"`
	ExpiresAt time.Time         `json:"expiresAt"`
	// ForCaller says that the caller's own prompt asks, not the tray.
	ForCaller bool `json:"forCaller,omitempty"`
}

// Answer is the person's decision on a card.
type Answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice" enum:"deny,allow,allowHere,allowAlways"`
	// Reason is passed on to the agent with a denial.
	Reason string `json:"reason,omitempty"`
	// Text answers a question, with the choice Allow.
	Text string `json:"text,omitempty"`
}
