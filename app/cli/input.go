package cli

import (
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"studio-sidecar/backend/problem"
)

// readText reads a file, or standard input for "-", as editors and PowerShell save it.
func (t *terminal) readText(path string) (string, error) {
	file := t.in
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)))
	if err != nil {
		return "", problem.Refuse("bad_text", "%s cannot be read as text: %v.", file.Name(), err).WithFix("Save it as UTF-8.")
	}
	return string(text), nil
}
