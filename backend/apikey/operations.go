package apikey

import (
	"context"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// checkLimit keeps a slow network from holding up a screen.
const checkLimit = 8 * time.Second

// SetInput is a key as it was pasted.
type SetInput struct {
	Key string `json:"key"`
}

// Status describes a key, and never holds it.
type Status struct {
	Source string `json:"source" enum:"none,keychain,environment"`
	// Ready says that Roblox has confirmed that the key can upload.
	Ready   bool                    `json:"ready"`
	Name    string                  `json:"name,omitempty"`
	Owner   *opencloud.NamedCreator `json:"owner,omitempty"`
	Scopes  []string                `json:"scopes"`
	Expires string                  `json:"expires,omitempty"`
	// Problems are what keeps the key from uploading, or from being checked.
	Problems []*problem.Problem `json:"problems"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "key_status", Title: "Check the Open Cloud key", Effect: catalog.Read}, s.status),
		catalog.Define(catalog.About{Name: "key_set", Title: "Store the Open Cloud key", Effect: catalog.Configure, Secret: true}, s.set),
		catalog.Define(catalog.About{Name: "key_remove", Title: "Remove the Open Cloud key", Effect: catalog.Configure}, s.remove),
	}
}

func (s *Service) status(ctx context.Context, call *catalog.Call, _ catalog.None) (Status, error) {
	return s.Status(ctx, call.Caller), nil
}

// Status asks Roblox about the key that the caller would use.
func (s *Service) Status(ctx context.Context, caller catalog.Caller) Status {
	status := Status{Source: "keychain", Scopes: []string{}}
	if key, err := s.For(ctx, caller); err != nil {
		status.Problems = []*problem.Problem{problem.From(err)}
	} else {
		status = s.check(ctx, key)
	}
	if fromEnvironment(caller) {
		status.Source = "environment"
	} else if status.has(CodeNoKey) {
		status.Source = "none"
	}
	return status
}

func (s Status) has(code string) bool {
	return slices.ContainsFunc(s.Problems, func(p *problem.Problem) bool { return p.Code == code })
}

func (s *Service) set(ctx context.Context, _ *catalog.Call, in SetInput) (Status, error) {
	key, err := opencloud.ParseKey(in.Key)
	if err != nil {
		return Status{}, err
	}
	status := s.check(ctx, key)
	// A mistyped key must not replace one that works.
	if status.has(opencloud.CodeKeyRejected) || status.has(opencloud.CodeRefused) {
		return Status{}, problem.Refuse(opencloud.CodeKeyRejected, "%s The key was not stored.", status.Problems[0].Cause).
			WithFix("Copy all of it again from %s, and check that it allows this IP address.", opencloud.CredentialsPage)
	}
	return status, s.Store(ctx, key.Reveal())
}

func (s *Service) remove(ctx context.Context, _ *catalog.Call, _ catalog.None) (catalog.None, error) {
	return catalog.None{}, s.forget(ctx)
}

func (s *Service) check(ctx context.Context, key opencloud.Key) Status {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	status := Status{Source: "keychain", Scopes: []string{}}
	info, err := s.options.Cloud.With(key).Introspect(ctx)
	if ctx.Err() != nil {
		err = problem.New(opencloud.CodeUnreachable, "Roblox did not answer in time.").WithFix("Check the network connection.")
	}
	if err != nil {
		status.Problems = []*problem.Problem{problem.From(err)}
		return status
	}
	status.Name, status.Expires = info.Name, info.Expires
	for _, scope := range info.Scopes {
		for _, operation := range scope.Operations {
			status.Scopes = append(status.Scopes, scope.Name+":"+operation)
		}
	}
	if owner, err := opencloud.ParseCreator(string(info.UserID), opencloud.User); err == nil {
		s.owners.Store(key.Fingerprint(), owner)
		status.Owner = &opencloud.NamedCreator{Creator: owner, Name: owner.Label()}
		if name, err := s.options.Cloud.CreatorName(ctx, owner); err == nil {
			status.Owner.Name = name
		}
	}
	status.Problems = shortcomings(info, status.Scopes)
	status.Ready = len(status.Problems) == 0
	return status
}

func shortcomings(info opencloud.KeyInfo, scopes []string) []*problem.Problem {
	problems := []*problem.Problem{}
	if info.Expired {
		problems = append(problems, problem.New("key_expired", "The key has expired, as one does after 60 days without use.").
			WithFix("Edit it, or switch it off and on, at %s.", opencloud.CredentialsPage))
	}
	if !info.Enabled {
		problems = append(problems, problem.New("key_disabled", "The key is switched off.").WithFix("Enable it at %s.", opencloud.CredentialsPage))
	}
	missing := slices.DeleteFunc([]string{"asset:read", "asset:write"}, func(scope string) bool { return slices.Contains(scopes, scope) })
	if len(missing) > 0 {
		problems = append(problems, problem.New("key_scope", "The key lacks %s.", strings.Join(missing, " and ")).
			WithFix("Give it the Assets API with read and write at %s.", opencloud.CredentialsPage))
	}
	return problems
}
