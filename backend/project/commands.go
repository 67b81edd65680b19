package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
)

// manifests decide which program a toolchain manager's shim runs.
var manifests = []string{"rokit.toml", "aftman.toml", "foreman.toml"}

// Commands is everything that a project can make us run, as the person reviews it.
type Commands struct {
	Lines []string `json:"lines"`
	// Digest changes with a line, a toolchain manifest, or a program that is kept in the project.
	Digest string `json:"digest"`
}

// Commands reads what the project would run now.
func (p *Project) Commands() Commands {
	commands := Commands{Lines: []string{}}
	programs := slices.Clone(manifests)
	for _, command := range p.Config.Validation.Commands {
		commands.Lines = append(commands.Lines, command.Line())
		programs = append(programs, command.Command)
	}
	for _, file := range p.Rojo {
		if p.ChoosesRojo(file) {
			words := slices.Concat(p.RojoCommand(), []string{"serve", file.File}, file.ServeArgs)
			if address := file.sharedAt(); address != "" {
				words = append(words, "--address", address)
			}
			commands.Lines = append(commands.Lines, commandLine(words))
		}
	}
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "%q", commands.Lines)
	for _, program := range append(programs, p.RojoCommand()[0]) {
		if _, inside := p.Rel(p.Path(program)); inside {
			content, _ := os.ReadFile(p.Path(program))
			_, _ = fmt.Fprintf(digest, "%x", sha256.Sum256(content))
		}
	}
	commands.Digest = hex.EncodeToString(digest.Sum(nil))
	return commands
}

// Line is the command as a person reads it.
func (c Command) Line() string {
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		variables = append(variables, name+"="+c.Env[name])
	}
	return commandLine(slices.Concat(variables, []string{c.Command}, c.Args))
}

// RojoCommand is the program that stands for rojo, with its first arguments.
func (p *Project) RojoCommand() []string {
	if len(p.Config.RojoCommand) == 0 {
		return []string{"rojo"}
	}
	return p.Config.RojoCommand
}

// ChoosesRojo reports whether the project has a say in what runs as rojo serve, or in who can connect to it.
// Foreman counts, because it downloads whatever its manifest names.
func (p *Project) ChoosesRojo(file RojoFile) bool {
	return len(p.Config.RojoCommand)+len(file.ServeArgs) > 0 || file.sharedAt() != "" || exists(p.Path("foreman.toml"))
}

// sharedAt returns the file's serveAddress if other computers could reach it there.
func (f RojoFile) sharedAt() string {
	if f.Content == nil || net.ParseIP(f.Content.ServeAddress).IsLoopback() {
		return ""
	}
	return f.Content.ServeAddress
}

func commandLine(words []string) string {
	shown := make([]string, len(words))
	for i, word := range words {
		if shown[i] = strconv.Quote(word); word != "" && !strings.Contains(word, " ") && shown[i] == `"`+word+`"` {
			shown[i] = word
		}
	}
	return strings.Join(shown, " ")
}
