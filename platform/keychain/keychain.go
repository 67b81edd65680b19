// Package keychain keeps one secret in the operating system's keychain.
package keychain

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "Studio Sidecar"
	// patience bounds every call: a locked keychain blocks on its unlock prompt for as long as that is open.
	patience = 5 * time.Second
)

// The failures that callers tell apart. Any other means that there is no usable keychain.
var (
	ErrNotFound = keyring.ErrNotFound
	ErrTooLong  = keyring.ErrSetDataTooBig
	ErrNoAnswer = errors.New("it did not answer, so it is probably locked")
)

// Entry names one secret.
type Entry string

// For returns the entry that belongs to a state folder.
func For(stateDir string) Entry {
	sum := sha256.Sum256([]byte(stateDir))
	return Entry(fmt.Sprintf("open-cloud-%x", sum[:6]))
}

// Get reads the secret.
func (e Entry) Get(ctx context.Context) (string, error) {
	return within(ctx, func() (string, error) { return keyring.Get(service, string(e)) })
}

// Set stores the secret, replacing any other.
func (e Entry) Set(ctx context.Context, secret string) error {
	_, err := within(ctx, func() (string, error) { return "", keyring.Set(service, string(e), secret) })
	return err
}

// Delete removes the secret, if there is one.
func (e Entry) Delete(ctx context.Context) error {
	_, err := within(ctx, func() (string, error) { return "", keyring.Delete(service, string(e)) })
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func within(ctx context.Context, call func() (string, error)) (string, error) {
	type result struct {
		secret string
		err    error
	}
	done := make(chan result, 1)
	go func() {
		secret, err := call()
		done <- result{secret, err}
	}()
	select {
	case r := <-done:
		return r.secret, r.err
	case <-time.After(patience):
		return "", ErrNoAnswer
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
