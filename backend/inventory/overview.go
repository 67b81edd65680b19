// Package inventory shows every Studio and every StudioMCP process on this computer.
package inventory

import (
	"cmp"
	"fmt"
	"time"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/process"
)

// Overview is the result of roblox_list_studios.
type Overview struct {
	BrokerPort int `json:"brokerPort"`
	BrokerPID  int `json:"brokerPid,omitempty"`
	// PortOwner is set when the port is held by a program that is not StudioMCP.
	PortOwner    *Program `json:"portOwner,omitempty"`
	Studios      []Window `json:"studios"`
	MCPProcesses []Stub   `json:"mcpProcesses"`
	// OmittedStubs counts the oldest stubs, left out to keep the reply short. roblox_cleanup_stubs covers them too.
	OmittedStubs int `json:"omittedStubs,omitempty"`
	// ListProblem says why StudioMCP gave no list. Studios then holds processes only.
	ListProblem *problem.Problem `json:"listProblem,omitempty"`
}

// Program names a process.
type Program struct {
	PID  int    `json:"pid"`
	Name string `json:"name"`
}

// State is a Studio window's one-word status.
type State string

// The states.
const (
	StateEdit State = "edit"
	StatePlay State = "play"
	// StateUnavailable is attached, but with no place that can be reached.
	StateUnavailable State = "unavailable"
	StateNotAttached State = "not_attached"
	// StateUnmatched is a process that may be any of the attached windows that have no pid.
	StateUnmatched State = "unmatched"
)

// Window is a Studio: what StudioMCP says of it, what the system says of it, or both.
type Window struct {
	State    State `json:"state"`
	Attached bool  `json:"attached"`

	StudioID    string   `json:"studioId,omitempty"`
	StudioName  string   `json:"studioName,omitempty"`
	PlaceID     place.ID `json:"placeId,omitempty"`
	GameID      place.ID `json:"gameId,omitempty"`
	PlaceFile   string   `json:"placeFile,omitempty"`
	Unavailable string   `json:"unavailable,omitempty"`
	// OutOfReach means that the caller's connection is bound to other places.
	OutOfReach bool `json:"outOfReach,omitempty"`

	PID            int       `json:"pid,omitempty"`
	StartedAt      time.Time `json:"startedAt,omitzero"`
	WindowTitle    string    `json:"windowTitle,omitempty"`
	ExecutablePath string    `json:"executablePath,omitempty"`
	MemoryBytes    uint64    `json:"memoryBytes,omitempty"`
	// StartedWith is the place on the command line, which need not be open any more.
	StartedWith place.Target `json:"startedWith,omitzero"`

	// TestWindow marks the server or a client of a multi-client playtest. It follows its parent, when that is known.
	TestWindow     bool   `json:"testWindow,omitempty"`
	ParentPID      int    `json:"parentPid,omitempty"`
	ParentStudioID string `json:"parentStudioId,omitempty"`
}

// Role is what a StudioMCP process does for the others.
type Role string

// The roles. While the broker is unknown, any stub could be it.
const (
	RoleBroker  Role = "broker"
	RoleStub    Role = "stub"
	RoleUnknown Role = "unknown"
)

// Stub is a StudioMCP process.
type Stub struct {
	PID            int       `json:"pid"`
	Role           Role      `json:"role"`
	Client         string    `json:"client,omitempty"`
	StartedAt      time.Time `json:"startedAt,omitzero"`
	ExecutablePath string    `json:"executablePath,omitempty"`
	MemoryBytes    uint64    `json:"memoryBytes,omitempty"`
	// Own marks the stub that all of Sidecar's clients share.
	Own bool `json:"own,omitempty"`
	// Orphaned means that the program which started it has gone.
	Orphaned bool `json:"orphaned"`
	// Spare means that it is certainly ours to end: neither the broker, nor our own, nor another broker's.
	Spare bool `json:"spare"`

	process process.Info
}

// Process identifies the stub, even after its pid has been reused.
func (s Stub) Process() process.Info { return s.process }

// Studio is what StudioMCP says of the window.
func (w Window) Studio() place.Studio {
	return place.Studio{StudioID: w.StudioID, Name: w.StudioName, PlaceID: w.PlaceID, GameID: w.GameID, File: w.PlaceFile, TestWindow: w.TestWindow}
}

// Label names the window for a person.
func (w Window) Label() string {
	switch {
	case w.StudioID != "":
		return w.Studio().Label()
	case w.WindowTitle != "":
		return fmt.Sprintf("%s (process %d)", w.WindowTitle, w.PID)
	case w.StartedWith != place.Target{}:
		return fmt.Sprintf("Studio (process %d, started with %s)", w.PID, w.StartedWith)
	default:
		return fmt.Sprintf("Studio (process %d)", w.PID)
	}
}

// Places returns the Studios that have a place which calls can reach.
func (o Overview) Places() []Window {
	return filter(o.Studios, func(w Window) bool { return !w.TestWindow && (w.State == StateEdit || w.State == StatePlay) })
}

// Owner says in a few words whose stub it is.
func (s Stub) Owner() string {
	if s.Orphaned {
		return "orphaned"
	}
	return cmp.Or(s.Client, "client unknown")
}

// Words is the state as people read it.
func (s State) Words() string {
	return map[State]string{
		StateEdit: "Connected", StatePlay: "Playtest", StateUnavailable: "Unavailable",
		StateNotAttached: "Not attached", StateUnmatched: "Running",
	}[s]
}
