package gate

import (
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

// Card is a question that waits for the person. A batch has one card with several requests.
type Card struct {
	ID        string    `json:"id"`
	Client    string    `json:"client"`
	Requests  []Request `json:"requests"`
	Choices   []Choice  `json:"choices"`
	ExpiresAt time.Time `json:"expiresAt"`
	// ForCaller says that the caller's own prompt asks, not the tray.
	ForCaller bool `json:"forCaller,omitempty"`
}

// Answer is the person's decision on a card.
type Answer struct {
	ID     string `json:"id"`
	Choice Choice `json:"choice" enum:"deny,allow,allowHere,allowAlways"`
	// Reason is passed on to the agent with a denial.
	Reason string `json:"reason,omitempty"`
}

func choicesFor(requests []Request) []Choice {
	here, always := true, true
	for _, request := range requests {
		here = here && request.grantable()
		always = always && request.Effect == catalog.Write
	}
	choices := []Choice{Deny, Allow}
	if here {
		choices = append(choices, AllowHere)
	}
	if always {
		choices = append(choices, AllowAlways)
	}
	return choices
}

func (r Request) grantable() bool {
	return r.Place != nil && (r.Effect == catalog.Write || r.Effect == catalog.Code)
}
