package reference

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"studio-sidecar/backend/problem"
)

const (
	versionHost = "clientsettingscdn.roblox.com"
	versionPath = "/v2/client-version/WindowsStudio64"
	dumpHost    = "setup.rbxcdn.com"
	format      = 1
)

// digest is the API dump as it is cached: one line for each member, which is a tenth of the size.
type digest struct {
	Format  int                 `json:"format"`
	Version string              `json:"version"`
	Classes map[string]class    `json:"classes"`
	Enums   map[string][]string `json:"enums"`
}

type class struct {
	Superclass string   `json:"superclass"`
	Tags       []string `json:"tags,omitempty"`
	Members    []member `json:"members,omitempty"`
}

type member struct {
	Name       string `json:"name"`
	Text       string `json:"text"`
	Deprecated bool   `json:"deprecated,omitempty"`
}

type dumpType struct{ Name, Category string }

func (t dumpType) String() string {
	if t.Category == "Enum" {
		return "Enum." + t.Name
	}
	return t.Name
}

type dumpMember struct {
	MemberType, Name string
	ValueType        dumpType
	// ReturnType is a type or a list of them, and Security a word or one each for Read and Write.
	ReturnType, Security json.RawMessage
	Tags                 []any
	Parameters           []struct {
		Name string
		Type dumpType
	}
}

// load returns the digest of the newest dump that can be had.
func (s *Service) load(ctx context.Context) (api digest, note string, _ error) {
	s.fetchingDump.Lock()
	defer s.fetchingDump.Unlock()
	content, note, err := s.cached(fmt.Sprint("api-dump-", format), func(old []byte) ([]byte, error) {
		var newest struct{ ClientVersionUpload string }
		content, err := s.fetch(ctx, versionHost, versionPath)
		if err != nil {
			return nil, err
		}
		if json.Unmarshal(content, &newest) != nil || newest.ClientVersionUpload == "" {
			return nil, errUnreadable()
		}
		var known struct{ Version string }
		if json.Unmarshal(old, &known) == nil && known.Version == newest.ClientVersionUpload {
			return old, nil
		}
		if content, err = s.fetch(ctx, dumpHost, "/"+url.PathEscape(newest.ClientVersionUpload)+"-API-Dump.json"); err != nil {
			return nil, err
		}
		return digestOf(newest.ClientVersionUpload, content)
	})
	if err == nil {
		err = json.Unmarshal(content, &api)
	}
	return api, note, err
}

func errUnreadable() error {
	return problem.New("unknown_reply", "Roblox's API dump was not in the expected form.").WithFix("Check for a proxy or a sign-in page on this network.")
}

func digestOf(version string, content []byte) ([]byte, error) {
	var dump struct {
		Classes []struct {
			Name, Superclass string
			Tags             []any
			Members          []dumpMember
		}
		Enums []struct {
			Name  string
			Items []struct {
				Name  string
				Value int64
			}
		}
	}
	if json.Unmarshal(content, &dump) != nil || len(dump.Classes) == 0 {
		return nil, errUnreadable()
	}
	api := digest{Format: format, Version: version, Classes: map[string]class{}, Enums: map[string][]string{}}
	for _, dumped := range dump.Classes {
		described := class{Superclass: dumped.Superclass, Tags: words(dumped.Tags)}
		for _, m := range dumped.Members {
			text := m.describe()
			described.Members = append(described.Members, member{Name: m.Name, Text: text, Deprecated: strings.Contains(fmt.Sprint(m.Tags), "Deprecated")})
		}
		api.Classes[dumped.Name] = described
	}
	for _, enum := range dump.Enums {
		for _, item := range enum.Items {
			api.Enums[enum.Name] = append(api.Enums[enum.Name], fmt.Sprintf("%s = %d", item.Name, item.Value))
		}
	}
	return json.Marshal(api)
}

// words reads tags, among which an object names what to use instead.
func words(tags []any) (all []string) {
	for _, tag := range tags {
		if hint, isObject := tag.(map[string]any); !isObject {
			all = append(all, fmt.Sprint(tag))
		} else if preferred := hint["PreferredDescriptorName"]; preferred != nil {
			all = append(all, fmt.Sprint("use ", preferred))
		}
	}
	return all
}

func (m dumpMember) describe() string {
	text := strings.ToLower(m.MemberType) + " " + m.Name
	if m.MemberType == "Property" {
		text += ": " + m.ValueType.String()
	} else {
		var parameters []string
		for _, parameter := range m.Parameters {
			parameters = append(parameters, parameter.Name+": "+parameter.Type.String())
		}
		text += "(" + strings.Join(parameters, ", ") + ")" + m.returns()
	}
	if marks := append(words(m.Tags), m.restrictions()...); len(marks) > 0 {
		text += " [" + strings.Join(marks, ", ") + "]"
	}
	return text
}

func (m dumpMember) returns() string {
	types := make([]dumpType, 1)
	if json.Unmarshal(m.ReturnType, &types[0]) != nil && json.Unmarshal(m.ReturnType, &types) != nil {
		return ""
	}
	var names []string
	for _, returned := range types {
		names = append(names, returned.String())
	}
	return ": " + strings.Join(names, ", ")
}

func (m dumpMember) restrictions() (marks []string) {
	var security struct{ Read, Write string }
	if json.Unmarshal(m.Security, &security.Read) == nil || json.Unmarshal(m.Security, &security) != nil {
		security.Write = security.Read
	}
	if security.Read != "None" && security.Read != "" {
		marks = append(marks, security.Read)
	}
	if security.Write != security.Read {
		marks = append(marks, "write: "+security.Write)
	}
	return marks
}
