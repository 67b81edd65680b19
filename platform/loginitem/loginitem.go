// Package loginitem has the system run a command when this user logs in.
package loginitem

// Command is a program and its arguments. A user has one login item, which holds one command.
type Command []string

// Enabled reports whether the login item runs exactly this command.
func (c Command) Enabled() bool {
	stored, err := read()
	return err == nil && stored == c.entry()
}

// Enable makes this command the login item.
func (c Command) Enable() error { return write(c.entry()) }
