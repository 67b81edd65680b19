package cloud

import (
	"fmt"
	"net/http"
	"strings"
)

const studioVersion = "version-0123456789abcdef"

// apiDump has the real dump's quirks: Security in two shapes, objects among Tags, and a list as a ReturnType.
const apiDump = `{"Version":1,"Classes":[
{"Name":"Instance","Superclass":"<<<ROOT>>>","Tags":["NotCreatable"],"Members":[
 {"MemberType":"Property","Name":"Name","ValueType":{"Category":"Primitive","Name":"string"},"Security":{"Read":"None","Write":"None"}},
 {"MemberType":"Function","Name":"GetDebugId","Parameters":[{"Name":"scopeLength","Type":{"Category":"Primitive","Name":"int"},"Default":"4"}],
  "ReturnType":{"Category":"Primitive","Name":"string"},"Security":"PluginSecurity","Tags":["NotBrowsable"]},
 {"MemberType":"Function","Name":"Remove","Parameters":[],"ReturnType":{"Category":"Primitive","Name":"null"},"Security":"None",
  "Tags":["Deprecated",{"PreferredDescriptorName":"Destroy","ThreadSafety":"Unknown"}]}]},
{"Name":"BasePart","Superclass":"Instance","Tags":["NotCreatable"],"Members":[
 {"MemberType":"Property","Name":"Material","ValueType":{"Category":"Enum","Name":"Material"},"Security":{"Read":"None","Write":"None"}},
 {"MemberType":"Function","Name":"CanSetNetworkOwnership","Parameters":[],"Security":"None",
  "ReturnType":[{"Category":"Primitive","Name":"bool"},{"Category":"Primitive","Name":"string"}]},
 {"MemberType":"Event","Name":"Touched","Parameters":[{"Name":"otherPart","Type":{"Category":"Class","Name":"BasePart"}}],"Security":"None"}]},
{"Name":"MeshPart","Superclass":"BasePart","Members":[
 {"MemberType":"Property","Name":"MeshId","ValueType":{"Category":"DataType","Name":"ContentId"},"Security":{"Read":"None","Write":"NotAccessibleSecurity"}}]},
{"Name":"Part","Superclass":"BasePart","Members":[]}],
"Enums":[{"Name":"Material","Items":[{"Name":"Plastic","Value":256},{"Name":"Neon","Value":288}]}]}`

// dumpSize is that of the real dump, which is more than any other reply of Roblox's.
const dumpSize = 7 << 20

// serveReference adds the API dump and a few documentation pages. They take no key, and refuse one.
func (s *Server) serveReference() {
	for path, content := range map[string]func() string{
		"/v2/client-version/WindowsStudio64":   func() string { return fmt.Sprintf(`{"version":"0.747.0","clientVersionUpload":%q}`, studioVersion) },
		"/" + studioVersion + "-API-Dump.json": func() string { return strings.Repeat(" ", dumpSize) + apiDump },
		"/docs/llms.txt":                       func() string { return "- [Part](/docs/reference/engine/classes/Part.md)\n" },
		"/docs/reference/engine/classes/Part.md": func() string {
			return "---\nname: Part\ninherits:\n  - BasePart\n---\n\n# Class: Part\n\n" + strings.Repeat("A simulated page, with an é.\n", 1500)
		},
		"/docs/reference/engine/datatypes/CFrame.md": func() string { return "---\nname: CFrame\n---\n\n# Datatype: CFrame\n" },
	} {
		s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("x-api-key") != "" {
				http.Error(w, "a key was sent to a host that takes none", http.StatusBadRequest)
				return
			}
			_, _ = w.Write([]byte(content()))
		})
	}
}
