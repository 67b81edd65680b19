// Package options reads what a simulated program is told, from its flags or from studiosim.json beside it.
package options

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"studiosim/switches"
)

// Options is also the format of studiosim.json.
type Options struct {
	Port   int               `json:"port"`
	Preset string            `json:"preset"`
	Set    map[string]string `json:"set"`
	Game   string            `json:"game"`
	Load   string            `json:"load"`
	// Names gives the title of each place id that may be opened with Roblox's arguments.
	Names map[string]string `json:"names"`
}

// Flags returns a command's flag set, with the flags that Studio and the stub share.
func (o *Options) Flags(command string) *flag.FlagSet {
	o.Set = map[string]string{}
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.IntVar(&o.Port, "port", 0, "the broker's port on 127.0.0.1")
	flags.StringVar(&o.Preset, "preset", "", "kindest or harshest")
	flags.Func("set", "a switch, as name=value; may be repeated", func(setting string) error {
		name, value, _ := strings.Cut(setting, "=")
		o.Set[name] = value
		return nil
	})
	return flags
}

// Parse reads args into flags, and refuses any that are left over.
func Parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%s takes only flags, not %q", flags.Name(), flags.Arg(0))
	}
	return nil
}

// Beside reads studiosim.json in the folder of an executable.
func Beside(executable string) (Options, error) {
	var o Options
	path := filepath.Join(filepath.Dir(executable), "studiosim.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return o, fmt.Errorf(`%s is missing: create it with at least {"port": N}`, path)
	} else if err != nil {
		return o, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return o, fmt.Errorf("%s: %w", path, err)
	}
	return o, nil
}

// Resolve returns the broker's address and the switches. The port has no default, so that a simulator never meets
// a real Studio by accident.
func (o *Options) Resolve() (string, *switches.Set, error) {
	if o.Port < 1 || o.Port > 65535 {
		return "", nil, errors.New("give the broker's port, from 1 to 65535")
	}
	set, err := switches.New(o.Preset, o.Set)
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)), set, err
}
