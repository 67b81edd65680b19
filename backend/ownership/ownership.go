// Package ownership decides where a file or an instance may be changed: on disk, in Studio, or nowhere.
package ownership

import (
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/rojo"
)

// Class is the kind of owner.
type Class string

// The classes. Only the first three can be changed through us.
const (
	Rojo       Class = "rojo-owned"
	Studio     Class = "studio-owned"
	Unmapped   Class = "filesystem-unmapped"
	Ambiguous  Class = "ambiguous-rojo-scope"
	Generated  Class = "generated-output"
	Package    Class = "external-package"
	Binary     Class = "binary-asset"
	Link       Class = "symbolic-link"
	Unresolved Class = "ownership-unresolved"
	Outside    Class = "outside-workspace"
)

// Owner is the verdict on one file or instance.
type Owner struct {
	Class Class `json:"owner"`
	// File is the file or folder behind it, relative to the project.
	File string `json:"file,omitempty"`
	// Reason is a sentence, or two, that also says what to do.
	Reason string `json:"reason"`

	Project *project.Project `json:"-"`
	// Node is the instance that Rojo makes, if it makes one.
	Node *rojo.Node `json:"-"`
}

// HasSource reports whether the instance is a script whose whole text is its file.
func (o Owner) HasSource() bool { return o.Node != nil && o.Node.HasSource }

// Refusal explains why the target, named as the user knows it, was not changed.
func (o Owner) Refusal(target string) *problem.Problem {
	return problem.Refuse("wrong_owner", "%s is %s, so nothing was changed.", target, o.Class).WithFix("%s", o.Reason).WithDetails(o)
}

// Mapping is one Rojo project file, resolved. Tree is nil when Err says why it cannot be.
// Project is nil too when the project's own configuration is at fault.
type Mapping struct {
	Project *project.Project
	File    project.RojoFile
	Tree    *rojo.Tree
	Err     error
}

func unresolved(p *project.Project, err error) Owner {
	return Owner{Class: Unresolved, Project: p, Reason: "The project cannot be read, so its owner is not known. " + err.Error()}
}
