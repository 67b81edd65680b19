// Package windows holds tests of the whole Windows build, which "go run ./build wine" runs.
package windows
