// Package model reads the names and classes in Roblox's model files.
package model

import (
	"encoding/xml"
	"fmt"
	"os"
)

// Instance is one instance of a model.
type Instance struct {
	Name, Class string
	Children    []*Instance
}

// Read returns the one top instance of an .rbxm (binary) or .rbxmx file.
func Read(path string, binary bool) (*Instance, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parse := parseXML
	if binary {
		parse = parseBinary
	}
	top, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("it is not a Roblox model (%w)", err)
	}
	if len(top) != 1 {
		return nil, fmt.Errorf("it has %d top instances, and Rojo needs exactly one", len(top))
	}
	return top[0], nil
}

type xmlItem struct {
	Class   string `xml:"class,attr"`
	Strings []struct {
		Name string `xml:"name,attr"`
		Text string `xml:",chardata"`
	} `xml:"Properties>string"`
	Items []xmlItem `xml:"Item"`
}

func parseXML(data []byte) ([]*Instance, error) {
	var file xmlItem
	err := xml.Unmarshal(data, &file)
	return file.instance().Children, err
}

func (item xmlItem) instance() *Instance {
	made := &Instance{Name: item.Class, Class: item.Class}
	for _, property := range item.Strings {
		if property.Name == "Name" {
			made.Name = property.Text
		}
	}
	for _, child := range item.Items {
		made.Children = append(made.Children, child.instance())
	}
	return made
}
