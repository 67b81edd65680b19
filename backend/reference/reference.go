// Package reference looks things up in Roblox's API dump and documentation, and keeps them for use offline.
package reference

import (
	"context"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/statedir"
)

const docsHost = "create.roblox.com"

// Service offers roblox_class_info and roblox_docs.
type Service struct {
	Cloud *opencloud.Client
	Dir   statedir.Dir

	// fetchingDump keeps several agents from each downloading it.
	fetchingDump sync.Mutex
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_class_info", Title: "Look up a class", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "List a Roblox class's properties, methods and events, inherited ones included, or an enum's items. Needs no Studio.",
			Keywords:    "api dump reflection reference members signature type superclass inheritance enum values",
		}, s.classInfo),
		catalog.Define(catalog.About{
			Name: "roblox_docs", Title: "Read Roblox's documentation", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "Read a page of Roblox's Creator documentation as Markdown. Needs no Studio.",
			Keywords:    "docs manual guide official reference explain example datatype library",
		}, s.docs),
	}
}

// DocsInput names a page.
type DocsInput struct {
	Page   string `json:"page" jsonschema:"A class (Part), datatypes/CFrame, enums/Material, libraries/task, a create.roblox.com/docs link or path, or index."`
	Offset int    `json:"offset,omitempty" jsonschema:"The nextOffset of the part before."`
}

// Page is a part of a page.
type Page struct {
	URL  string `json:"url"`
	Note string `json:"note,omitempty"`
	// NextOffset is absent on the last part.
	NextOffset int    `json:"nextOffset,omitempty"`
	Markdown   string `json:"markdown"`
}

func (s *Service) docs(ctx context.Context, _ *catalog.Call, in DocsInput) (Page, error) {
	path, err := docsPath(in.Page)
	if err != nil {
		return Page{}, err
	}
	content, note, err := s.cached(path, func([]byte) ([]byte, error) {
		content, err := s.fetch(ctx, docsHost, path)
		if problem.Has(err, opencloud.CodeNotFound) || (err == nil && strings.HasPrefix(strings.ToLower(strings.TrimSpace(string(content))), "<!doctype html")) {
			return nil, problem.New("no_such_page", "No documentation came from %s%s.", docsHost, path).
				WithFix(`Names are case-sensitive, and a datatype is datatypes/Name. The page "index" lists them all.`)
		}
		return content, err
	})
	start := min(max(in.Offset, 0), len(content))
	part := results.Start(content[start:], results.PageSize)
	page := Page{URL: "https://" + docsHost + path, Note: note, Markdown: string(part)}
	if next := start + len(part); next < len(content) {
		page.NextOffset = next
	}
	return page, err
}

// docsPath is the Markdown file of a page. It never leads outside the documentation.
func docsPath(page string) (string, error) {
	path := strings.TrimSpace(page)
	path = path[:strings.IndexAny(path+"#", "#?")]
	isLink := strings.Contains(path, "docs/")
	for _, prefix := range []string{"https://", docsHost, "/", "docs/", "en-us/"} {
		path = strings.TrimPrefix(path, prefix)
	}
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".md")
	isOdd := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/", r)
	}
	section, _, hasSection := strings.Cut(path, "/")
	switch {
	case path == "" || strings.ContainsFunc(path, isOdd):
		return "", problem.Refuse("bad_arguments", "%q is not a page of Roblox's documentation.", page).
			WithFix("Give a class, a path such as datatypes/CFrame, or a link to %s/docs.", docsHost)
	case path == "index":
		return "/docs/llms.txt", nil
	case !hasSection && !isLink:
		path = "reference/engine/classes/" + path
	case slices.Contains([]string{"classes", "datatypes", "enums", "globals", "libraries"}, section):
		path = "reference/engine/" + path
	}
	return "/docs/" + path + ".md", nil
}
