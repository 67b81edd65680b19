package keychain

import (
	"errors"
	"strings"
	"testing"
)

// The Secret Service is tested through the real program, with a keyring of the test's own.
func TestCredentialManagerKeepsOneKeyForEachStateFolder(t *testing.T) {
	entry, other, secret := For(t.TempDir()), For(t.TempDir()), strings.Repeat("k", 1000)
	if err := entry.Set(t.Context(), secret); err != nil {
		t.Fatal(err)
	}
	if got, err := entry.Get(t.Context()); got != secret {
		t.Errorf("read %d characters: %v", len(got), err)
	}
	if _, err := other.Get(t.Context()); !errors.Is(err, ErrNotFound) {
		t.Errorf("another folder's entry: %v", err)
	}
	if err := entry.Set(t.Context(), strings.Repeat("k", 3000)); !errors.Is(err, ErrTooLong) {
		t.Errorf("an over-long secret: %v", err)
	}
	if err := errors.Join(entry.Delete(t.Context()), entry.Delete(t.Context())); err != nil {
		t.Error(err)
	}
	if _, err := entry.Get(t.Context()); !errors.Is(err, ErrNotFound) {
		t.Errorf("after removal: %v", err)
	}
}
