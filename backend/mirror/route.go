package mirror

import (
	"net/url"
	"strconv"
	"strings"
)

// Route names one instance exactly, twins and odd names included. mirror/route.luau has the form.
type Route string

// Segment is one instance on a route. Ordinal counts from 1 among siblings of the same name.
type Segment struct {
	Name    string
	Ordinal int
}

// Segments runs from the service to the instance itself.
func (r Route) Segments() []Segment {
	var segments []Segment
	for part := range strings.SplitSeq(string(r), "/") {
		escaped, number, _ := strings.Cut(part, "#")
		name, _ := url.PathUnescape(escaped)
		ordinal, _ := strconv.Atoi(number)
		segments = append(segments, Segment{Name: name, Ordinal: max(ordinal, 1)})
	}
	return segments
}

// Path is the names joined with "/", for people. It does not tell twins apart.
func (r Route) Path() string { return strings.Join(r.Names(), "/") }

// Names runs from the service to the instance itself.
func (r Route) Names() []string {
	var names []string
	for _, segment := range r.Segments() {
		names = append(names, segment.Name)
	}
	return names
}

// Parent is the route without its last segment, and empty for a service.
func (r Route) Parent() Route { return r[:max(strings.LastIndexByte(string(r), '/'), 0)] }

// Last is the instance's own segment.
func (r Route) Last() Segment { return r[strings.LastIndexByte(string(r), '/')+1:].Segments()[0] }
