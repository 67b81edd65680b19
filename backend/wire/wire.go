// Package wire is what the hub and its callers say to each other: JSON lines over loopback HTTP.
package wire

import (
	"bytes"
	"encoding/json"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/problem"
)

// Files in the state folder.
const (
	// LockFile is held by the running hub.
	LockFile = "hub.lock"
	// AddressFile holds its Address.
	AddressFile = "hub.json"
	// FailureFile holds the problem that kept the last hub from starting.
	FailureFile = "hub.failure.json"
	// QuitFile marks when the person last chose Quit in the tray.
	QuitFile = "quit"
)

// Routes, all POST.
const (
	// RouteConnect takes a catalog.Caller. The caller is connected for as long as it keeps the reply open.
	RouteConnect = "/connect"
	// RouteCall takes a Request and streams Lines.
	RouteCall = "/call"
	// RouteEvents takes a list of topics and streams events.
	RouteEvents = "/events"
	// RouteQuit makes the hub finish its calls and exit.
	RouteQuit = "/quit"
)

// WaitTool follows a pending call.
const WaitTool = "roblox_wait"

// Hub describes the running hub.
type Hub struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Tray    bool   `json:"tray"`
}

// Address is how to reach it.
type Address struct {
	Hub
	Host  string `json:"host"`
	Token string `json:"token"`
}

// Request is one call.
type Request struct {
	Connection string          `json:"connection"`
	Name       string          `json:"name"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	// Answer goes with a wait, when the caller has put a card to the person itself.
	Answer *gate.Answer `json:"answer,omitempty"`
	// Roots are the AI client's workspace folders, which it tells only after connecting.
	Roots []string `json:"roots,omitempty"`
}

// Wait is the request that follows a pending call.
func Wait(jobID string) Request {
	arguments, _ := json.Marshal(map[string]string{"jobId": jobID}) //nolint:errchkjson // Strings always encode.
	return Request{Name: WaitTool, Arguments: arguments}
}

// Line is progress or, last, the reply.
type Line struct {
	Progress *catalog.Progress `json:"progress,omitempty"`
	Reply    *Reply            `json:"reply,omitempty"`
}

// Reply holds one of Result, Problem and Pending.
type Reply struct {
	Outcome problem.Outcome `json:"outcome,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Images  []catalog.Image `json:"images,omitempty"`
	// Texts is not nil for a result that MCP clients get in Studio's own words.
	Texts   []string         `json:"texts,omitzero"`
	Problem *problem.Problem `json:"problem,omitempty"`
	Pending *Pending         `json:"pending,omitempty"`
}

// Pending is a call that is still waiting.
type Pending struct {
	JobID      string `json:"jobId"`
	WaitingFor string `json:"waitingFor"`
	// Card is set when the caller is to ask the person.
	Card *gate.Card `json:"card,omitempty"`
}

// Failure is the reply for an error.
func Failure(err error) Reply {
	p := problem.From(err)
	return Reply{Outcome: p.Outcome, Problem: p}
}

// Encode is JSON as agents and people read it: <, > and & stay as they are.
func Encode(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}
