// Package switches holds every conflict and unknown about Studio and StudioMCP as a setting.
package switches

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Set is the current value of every switch. It is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	values map[string]string
}

// New returns a preset ("", "kindest" or "harshest") with the given changes.
func New(preset string, changes map[string]string) (*Set, error) {
	set := &Set{values: map[string]string{}}
	for _, s := range All() {
		value, known := map[string]string{"": s.Values[0], "kindest": s.Kindest, "harshest": s.Harshest}[preset]
		if !known {
			return nil, fmt.Errorf("there is no preset %q: use kindest or harshest", preset)
		}
		set.values[s.Name] = value
	}
	for name, value := range changes {
		if err := set.Change(name, value); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Change sets one switch, after checking its name and value.
func (set *Set) Change(name, value string) error {
	all := All()
	index := slices.IndexFunc(all, func(s Switch) bool { return s.Name == name })
	if index < 0 {
		return fmt.Errorf("there is no switch %q: `studiosim switches` lists them", name)
	}
	if s := all[index]; !s.accepts(value) {
		return fmt.Errorf("switch %s takes a %s such as %q, not %q", name, s.Kind, s.Values, value)
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	set.values[name] = value
	return nil
}

func (s Switch) accepts(value string) bool {
	switch s.Kind {
	case "duration":
		length, err := time.ParseDuration(value)
		return err == nil && length >= 0
	case "number":
		_, err := strconv.ParseUint(value, 10, 31)
		return err == nil
	}
	return slices.Contains(s.Values, value)
}

// Get returns a switch's value. A wrong name is a fault in the simulator.
func (set *Set) Get(name string) string {
	set.mu.Lock()
	defer set.mu.Unlock()
	value, known := set.values[name]
	if !known {
		panic("no switch " + name)
	}
	return value
}

// Is reports whether a switch has the value.
func (set *Set) Is(name, value string) bool { return set.Get(name) == value }

// Duration returns the value of a duration switch.
func (set *Set) Duration(name string) time.Duration {
	length, _ := time.ParseDuration(set.Get(name))
	return length
}

// Number returns the value of a number switch.
func (set *Set) Number(name string) int {
	n, _ := strconv.Atoi(set.Get(name))
	return n
}

// Print is the `switches` command.
func Print([]string) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(All())
}
