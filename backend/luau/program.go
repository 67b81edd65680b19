// Package luau turns our embedded modules into requests for Studio, and checks what comes back.
package luau

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed core/*.luau
var coreFiles embed.FS

// Library is a folder of modules. The module name/x, which others load with require("@name/x"), is name/x.luau in it.
// The core library is always there.
//
// Modules are joined into one line, so a comment must have a line to itself and a string cannot span lines.
type Library = fs.FS

// Program is what one call runs: steps, in order, until one returns a reply.
// A step is a module that returns a function of (args, call); core/main.luau has the types.
type Program struct{ source func() string }

// Link makes a program from steps and the libraries that they need. The files are read on first use.
func Link(libraries []Library, steps ...string) *Program {
	return &Program{source: sync.OnceValue(func() string {
		l := linker{libraries: append([]Library{coreFiles}, libraries...), added: map[string]bool{}}
		l.out.WriteString(loader)
		loaded := make([]string, len(steps))
		for i, step := range steps {
			l.add(step)
			loaded[i] = fmt.Sprintf("require(%q)", "@"+step)
		}
		l.add("core/main")
		return fmt.Sprintf(`%sreturn require("@core/main")({%s}, ...) `, l.out.String(), strings.Join(loaded, ","))
	})}
}

// loader stands in for require, which the sandbox can withhold.
const loader = `local modules, loaded = {}, {} ` +
	`local function require(name) if loaded[name] == nil then loaded[name] = modules[name]() end return loaded[name] end `

type linker struct {
	libraries []Library
	added     map[string]bool
	out       strings.Builder
}

func (l *linker) add(name string) {
	if l.added[name] {
		return
	}
	l.added[name] = true
	source := oneLine(l.read(name))
	fmt.Fprintf(&l.out, "modules[%q] = function() %send ", "@"+name, source)
	for _, after := range strings.Split(source, `require("@`)[1:] {
		needed, _, _ := strings.Cut(after, `"`)
		l.add(needed)
	}
}

func (l *linker) read(name string) string {
	for _, library := range l.libraries {
		if source, err := fs.ReadFile(library, name+".luau"); err == nil {
			return string(source)
		}
	}
	panic("no Luau module " + name)
}

// oneLine lets spliced code start on the first line, so that its line numbers are the user's own.
func oneLine(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
			out.WriteString(strings.TrimPrefix(line, "export ") + " ")
		}
	}
	return out.String()
}

// Guard is the place in which a request may run. A zero Guard accepts any.
type Guard struct {
	PlaceID string `json:"placeId,omitempty"`
	// DebugID and Name tell local places apart, which all have the place id 0.
	DebugID string `json:"debugId,omitempty"`
	Name    string `json:"name,omitempty"`
}

// Args are a program's arguments, shared by its steps.
type Args = map[string]any

// Request is one run of a program.
type Request struct {
	Nonce string `json:"nonce"`
	Guard Guard  `json:"guard"`
	// ReplyLimit is the size that pages are cut to fit.
	ReplyLimit int  `json:"replyLimit"`
	Args       Args `json:"args"`
}

// Code is the text to send.
func (p *Program) Code(request Request) string {
	return "return " + p.expression(request)
}

// CodeWith splices in the user's code, for where loadstring is absent. The last step returns a function,
// which is handed that code. Whatever the code holds, it stands after a return that the guard takes.
func (p *Program) CodeWith(request Request, spliced string) string {
	return "local sidecarReply = " + p.expression(request) +
		` if type(sidecarReply) == "string" then return sidecarReply end` +
		" return sidecarReply(function(print, warn, ...) " + spliced + "\nend)"
}

func (p *Program) expression(request Request) string {
	return "(function(...) " + p.source() + "end)(" + Literal(request) + ")"
}
