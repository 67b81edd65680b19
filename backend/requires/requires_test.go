package requires_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"studio-sidecar/backend/requires"
)

func TestWhatIsRequired(t *testing.T) {
	for source, want := range map[string]string{
		`require(script.Child)`:                                                                              "RS/Lib/Me/Child",
		`require(script.Parent.Parent["a b"]) :: any`:                                                        "RS/a b",
		`require(script.Parent:WaitForChild("X", 5).Y :: any)`:                                               "RS/Lib/X/Y",
		"local S: Folder = game:GetService('S')\nlocal A = S.A\nrequire(A.B)":                                "S/A/B",
		`require(script:FindFirstAncestor("RS").X)`:                                                          "RS/X",
		`require("./X") require "@self/Y" require('../Z') require("@game/G")`:                                "RS/Lib/X RS/Lib/Me/Y RS/Z G",
		`require(1234) require(script[name]) require("@pkg/x")`:                                              `?1234 ?script[name] ?"@pkg/x"`,
		`local A = script.A or other require(A)`:                                                             "?A",
		`local A = script.A local A = get() require(A)`:                                                      "?A",
		`require(script:FindFirstChild("X", true))`:                                                          `?script:FindFirstChild("X", true)`,
		"-- require(a)\n--[==[ ]] require(b) ]==] print('require(c)', [[require(d)]]) x.require(e) require(": "",
	} {
		var got []string
		for _, dependency := range requires.Of([]string{"RS", "Lib", "Me"}, source) {
			if dependency.Names == nil {
				dependency.Names = []string{"?" + dependency.Written}
			}
			got = append(got, strings.Join(dependency.Names, "/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", source, fmt.Sprint(got), want)
		}
	}
}

func TestBrokenCodeNeverHidesAnEarlierRequire(t *testing.T) {
	pieces := strings.Fields(`require ( ) script . Parent : WaitForChild "a" " ' [[ ]] [ ] = local x -- , \`)
	rapid.Check(t, func(t *rapid.T) {
		source := "require(script.A);" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), " ")
		if found := requires.Of([]string{"S"}, source); strings.Join(found[0].Names, "/") != "S/A" {
			t.Fatalf("%+v", found)
		}
	})
}
