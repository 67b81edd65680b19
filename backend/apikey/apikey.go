// Package apikey keeps the Open Cloud key in the OS keychain, and finds the key that a call should use.
package apikey

import (
	"context"
	"errors"
	"strings"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/keychain"
)

const (
	// Topic announces that the stored key has changed.
	Topic = "key"
	// Variable holds a key for one connection, in place of the stored one.
	Variable = "ROBLOX_API_KEY"
	// CodeNoKey is the problem of having no key at all.
	CodeNoKey = "no_key"

	current = "current"
)

// Options are what the service needs from the rest of the product.
type Options struct {
	DB    *store.DB
	Bus   *events.Bus
	Cloud *opencloud.Client
	Entry keychain.Entry
	// Conceal is told of every key that is read or stored.
	Conceal func(secret string)
}

// Service offers the key.
type Service struct {
	// OnRemove is told the fingerprint of a key that the person has removed.
	OnRemove func(fingerprint string)

	options Options
	// marker says that the keychain holds a key, so that nobody is asked to unlock it for nothing.
	marker store.Table[string]
	owners sync.Map
}

// New returns the service.
func New(options Options) *Service {
	return &Service{options: options, marker: store.NewTable[string](options.DB, "key"), OnRemove: func(string) {}}
}

func fromEnvironment(caller catalog.Caller) bool {
	return strings.TrimSpace(caller.Env[Variable]) != ""
}

// Configured reports whether the caller has a key, without touching the keychain.
func (s *Service) Configured(caller catalog.Caller) bool {
	stored, _ := s.marker.Has(current)
	return stored || fromEnvironment(caller)
}

// For returns the caller's own key, or else the stored one.
func (s *Service) For(ctx context.Context, caller catalog.Caller) (opencloud.Key, error) {
	if fromEnvironment(caller) {
		key, err := opencloud.ParseKey(caller.Env[Variable])
		if err != nil {
			return key, problem.From(err).WithFix("Correct %s, or unset it to use the key in Studio Sidecar.", Variable)
		}
		return key, nil
	}
	secret, err := s.Stored(ctx)
	if err != nil {
		return opencloud.Key{}, err
	}
	if secret == "" {
		return opencloud.Key{}, noKey(caller)
	}
	return opencloud.ParseKey(secret)
}

func noKey(caller catalog.Caller) *problem.Problem {
	missing := problem.Refuse(CodeNoKey, "No Open Cloud key is set.")
	switch caller.Face {
	case catalog.FaceMCP:
		return missing.WithFix("Ask the person to add one in Studio Sidecar, or to set %s for this client. Never ask them for the key itself.", Variable)
	case catalog.FaceCLI:
		return missing.WithFix("Make one with Assets read and write at %s, then run \"studio-sidecar key set\" or set %s.", opencloud.CredentialsPage, Variable)
	default:
		return missing.WithFix("Make one with Assets read and write at %s, and paste it into Studio Sidecar.", opencloud.CredentialsPage)
	}
}

// Stored returns the key in the keychain, or nothing when there is none.
func (s *Service) Stored(ctx context.Context) (string, error) {
	if stored, err := s.marker.Has(current); !stored {
		return "", err
	}
	secret, err := s.options.Entry.Get(ctx)
	if errors.Is(err, keychain.ErrNotFound) {
		return "", nil
	}
	s.options.Conceal(secret)
	return secret, keychainProblem(err)
}

// Store puts a key in the keychain, in place of any other, without asking Roblox about it.
func (s *Service) Store(ctx context.Context, secret string) error {
	key, err := opencloud.ParseKey(secret)
	if err != nil {
		return err
	}
	s.options.Conceal(key.Reveal())
	if err := s.options.Entry.Set(ctx, key.Reveal()); err != nil {
		return keychainProblem(err)
	}
	defer s.options.Bus.Publish(Topic, nil)
	return s.marker.Put(current, key.Fingerprint())
}

func (s *Service) forget(ctx context.Context) error {
	fingerprint, stored, err := s.marker.Get(current)
	if err != nil {
		return err
	}
	// With no key stored, a missing keychain is no obstacle.
	if err := s.options.Entry.Delete(ctx); err != nil && stored {
		return keychainProblem(err)
	}
	defer s.options.Bus.Publish(Topic, nil)
	s.OnRemove(fingerprint)
	return s.marker.Delete(current)
}

func keychainProblem(err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, keychain.ErrTooLong):
		return problem.Refuse("bad_key", "The key is too long for the system keychain.").WithFix("Check that only the key was copied.")
	default:
		return problem.Refuse("no_keychain", "The system keychain is locked or missing (%v).", err).
			WithFix("Unlock it and try again. Where there is none, set %s; the key is never kept in a file.", Variable)
	}
}

// Owner returns the user whom a key belongs to.
func (s *Service) Owner(ctx context.Context, key opencloud.Key) (opencloud.Creator, error) {
	if owner, known := s.owners.Load(key.Fingerprint()); known {
		return owner.(opencloud.Creator), nil
	}
	info, err := s.options.Cloud.With(key).Introspect(ctx)
	if err != nil {
		return "", err
	}
	owner, err := opencloud.ParseCreator(string(info.UserID), opencloud.User)
	if err != nil {
		return "", problem.Refuse("no_creator", "Roblox names no user for this key.").WithFix("Say which user or group the upload is for.")
	}
	s.owners.Store(key.Fingerprint(), owner)
	return owner, nil
}
