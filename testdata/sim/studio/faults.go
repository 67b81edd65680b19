package studio

import (
	"bytes"
	"slices"
	"sync"
	"unicode"

	"studiosim/wire"
)

// faults holds what the control port has ordered to go wrong.
type faults struct {
	mu    sync.Mutex
	armed []*armedFault
	// thawed is nil unless Studio is frozen.
	thawed chan struct{}
}

// armedFault strikes one call of a tool, after letting skip of them through.
type armedFault struct {
	kind, tool string
	skip       int
}

func (f *faults) arm(fault armedFault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.armed = append(f.armed, &fault)
}

// next returns the kind of fault that strikes this call, if any. A freeze starts here.
func (f *faults) next(tool string) string {
	f.mu.Lock()
	kind := ""
	f.armed = slices.DeleteFunc(f.armed, func(fault *armedFault) bool {
		if fault.tool != tool {
			return false
		}
		if fault.skip--; fault.skip >= 0 || kind != "" {
			return false
		}
		kind = fault.kind
		return true
	})
	f.mu.Unlock()
	if kind == "freeze" {
		f.freeze()
	}
	return kind
}

func (f *faults) freeze() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.thawed == nil {
		f.thawed = make(chan struct{})
	}
}

func (f *faults) thaw() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.thawed != nil {
		close(f.thawed)
		f.thawed = nil
	}
}

func (f *faults) waitUntilThawed() {
	f.mu.Lock()
	thawed := f.thawed
	f.mu.Unlock()
	if thawed != nil {
		<-thawed
	}
}

// damage rewrites the text of a reply.
func damage(result wire.Result, rewrite func(text []byte)) wire.Result {
	if result.Content[0].Text == nil {
		return result
	}
	text := []byte(*result.Content[0].Text)
	rewrite(text)
	return wire.Text(string(text))
}

// garble leaves nothing of a reply but its length.
func garble(text []byte) {
	for i := range text {
		text[i] = '#'
	}
}

// corrupt changes the case of one letter in the second half, which only a checksum would notice.
func corrupt(text []byte) {
	half := text[len(text)/2:]
	if i := bytes.IndexFunc(half, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }); i >= 0 {
		half[i] ^= 'a' - 'A'
	}
}
