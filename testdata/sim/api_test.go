package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

const listAPI = `return sim.listApi({
	Axes.new(), BrickColor.new(1), CFrame.new(), Color3.new(), ColorSequence.new(Color3.new()),
	ColorSequenceKeypoint.new(0, Color3.new()), Content.fromUri("x"), DateTime.now(), Faces.new(), Font.fromId(1),
	NumberRange.new(0), NumberSequence.new(0), NumberSequenceKeypoint.new(0, 0), PhysicalProperties.new(1, 1, 1),
	Random.new(), Ray.new(), Rect.new(), Region3.new(Vector3.zero, Vector3.one), TweenInfo.new(), UDim.new(),
	UDim2.new(), Vector2.new(), Vector2int16.new(), Vector3int16.new(),
})`

// declarations maps each interface, type and enum in @rbxts/types to the names declared inside it.
// It reads the files in its own way, so that it also checks the extractor.
func declarations() map[string]map[string]bool {
	opening := regexp.MustCompile(`^(?:interface|    export namespace|type) (\w+)`)
	member := regexp.MustCompile(`^(?:\s+(?:readonly |get |set |export const )?|type \w+ = )(\w+) ?[?(<:]`)
	declared := map[string]map[string]bool{}
	var owner string
	for _, name := range []string{"generated/None", "generated/PluginSecurity", "generated/enums", "roblox"} {
		for line := range strings.Lines(string(must(os.ReadFile("node_modules/@rbxts/types/include/" + name + ".d.ts")))) {
			if match := opening.FindStringSubmatch(line); match != nil {
				owner = strings.TrimPrefix(match[1], "RBX")
				if strings.HasPrefix(line, " ") {
					owner = "Enum." + owner
				}
				if declared[owner] == nil {
					declared[owner] = map[string]bool{"-": true}
				}
			}
			if match := member.FindStringSubmatch(line); match != nil && owner != "" {
				declared[owner][match[1]] = true
			}
		}
	}
	return declared
}

func TestEverythingOfferedExistsInRoblox(t *testing.T) {
	declared := declarations()
	offered := startStudio(t, freePort()).luau(listAPI)
	if strings.HasPrefix(offered, "error: ") {
		t.Fatal(offered)
	}
	for _, sample := range []string{"class Instance GetDebugId", "enum Material Neon", "datatype CFrame Inverse", "constructor UDim new"} {
		expect(t, "the inventory", offered, "…"+sample)
	}
	for line := range strings.Lines(offered) {
		words := strings.Fields(line)
		owner := words[1]
		switch words[0] {
		case "enum":
			owner = "Enum." + owner
		case "constructor":
			owner += "Constructor"
		}
		if !declared[owner][words[2]] {
			t.Errorf("Roblox has no %s", strings.TrimSpace(line))
		}
	}
}
