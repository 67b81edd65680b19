package editing_test

import (
	"fmt"
	"strings"
	"testing"

	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/scripts"
)

func TestInspect(t *testing.T) {
	eachPreset(t, func(d *desk) {
		top := d.agent.Call("roblox_inspect", here(nil)).Text
		d.contains(top, `"game.Workspace"`, `"game.ServerStorage"`)
		if len(top) > 2000 {
			d.t.Errorf("game lists Roblox's empty services: %s", top)
		}
		lava := d.agent.Call("roblox_inspect", here(args{"paths": []string{"workspace/Map/Lava", "Workspace.Mop"}})).Text
		d.contains(lava, `"Damage":25`, `"Hazard"`, `{"$type":"Vector3","value":[40,0.5,8]}`, `"name":"Neon"`,
			"game.Workspace.Map.Lava.Burn", "The nearest names are game.Workspace.Map,")
		d.fails("ambiguous_path", "inspect", args{"paths": []string{"Workspace.Coins.Coin"}}, "5 instances", "game.Workspace.Coins.Coin[5]")

		named := call[inspect.Output](d, "inspect", args{"paths": []string{"Workspace.Map"}, "properties": []string{"Name", "Lava", "PrimaryPart"}, "depth": 0})
		d.equal("a child is no property", named.Instances[0].Unreadable, []string{"Lava"})
		d.equal("nil properties", named.Instances[0].Unset, []string{"PrimaryPart"})

		d.person(`game:GetService("Selection"):Set({workspace.Coins:GetChildren()[2]})`)
		d.equal("selection", call[inspect.Output](d, "inspect", args{"selection": true}).Instances[0].Path, "game.Workspace.Coins.Coin[2]")

		d.studio.Post("/play")
		d.fails("playing", "inspect", nil)
		live := call[scripts.SearchOutput](d, "search", args{"className": "Player", "dataModel": "Server"})
		d.equal("players", live.Total, 1)
	})
}

func TestEveryPathThatIsReturnedLeadsBack(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`local odd = add(storage, "Folder", "Odd")
			for i, name in {"a.b", "a/b", "", " x", "a", "a", "a[2]", 'q"\\', "\255\0\n", "日本 語", "game", "%41#2"} do
				add(odd, "ModuleScript", name, "return " .. i):SetAttribute("N", i)
			end`)
		rows := call[scripts.SearchOutput](d, "search", args{"attribute": "N"}).Instances
		matches := call[scripts.SearchOutput](d, "search", args{"query": "return", "root": "ServerStorage/Odd"}).Matches
		d.equal("found", []int{len(rows), len(matches)}, []int{12, 12})
		for _, match := range matches {
			number := strings.TrimPrefix(match.Text, "return ")
			row := call[inspect.Output](d, "inspect", args{"paths": []string{match.Path}}).Instances[0]
			d.equal(match.Path, row.Path+string(row.Attributes), match.Path+`{"N":`+number+"}")
		}
		for i, row := range rows {
			read := call[scripts.ReadOutput](d, "read_scripts", args{"scripts": []args{{"path": row.Path}}})
			d.equal(row.Path, read.Scripts[0].Text, fmt.Sprintf("1\treturn %d\n", i+1))
		}
	})
}

func TestSearchIsPagedAndNeverCapped(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`add(storage, "ModuleScript", "Long", string.rep("\r\nlocal Needle = 1\r\n", 700))
			local many = add(storage, "Folder", "Many") for i = 1, 700 do add(many, "Part", "Brick"):AddTag("Wall") end`)
		lines := 0
		for offset, more := 0, true; more; more = offset > 0 {
			page := call[scripts.SearchOutput](d, "search", args{"query": `needle = \d$`, "regex": true, "context": 1, "offset": offset})
			for _, match := range page.Matches {
				lines++
				d.equal("match", fmt.Sprint(match.Line, match.Before, match.Text), fmt.Sprint(2*lines, []string{""}, "local Needle = 1"))
			}
			offset = page.NextOffset
		}
		d.equal("lines", lines, 700)
		first := call[scripts.SearchOutput](d, "search", args{"tag": "Wall", "className": "BasePart"})
		second := call[scripts.SearchOutput](d, "search", args{"tag": "Wall", "offset": first.NextOffset})
		d.equal("instances", []int{first.Total, len(first.Instances) + len(second.Instances)}, []int{700, 700})

		d.equal("calls", d.studio.LuauCalls(func() {
			d.equal("case", call[scripts.SearchOutput](d, "search", args{"query": "needle", "caseSensitive": true}).Total, 0)
		}), 1)
		d.fails("bad_pattern", "search", args{"query": "(", "regex": true})

		d.studio.Post("/play")
		during := call[scripts.SearchOutput](d, "search", args{"query": "Needle"})
		d.equal("during Play", during.Total, 700)
		d.contains(during.Note, "playtest")
	})
}

func TestReadScripts(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`sim.setDraft(add(storage, "Script", "Draft", "saved"), "one\n\nthree\nfour")
			add(storage, "Script", "Wide", "a\n" .. string.rep("é", 20000) .. "\nb")`)
		read := call[scripts.ReadOutput](d, "read_scripts", args{"scripts": []args{
			{"path": "ServerStorage.Draft", "startLine": 2, "endLine": 3}, {"path": "ServerStorage.Daft"},
		}})
		d.equal("range", read.Scripts[0].Text, "2\t\n3\tthree\n")
		d.equal("lines", read.Scripts[0].LineCount, 4)
		d.contains(read.Problems[0].Error(), "game.ServerStorage.Draft")
		d.fails("bad_range", "read_scripts", args{"scripts": []args{{"path": "ServerStorage.Draft", "startLine": 9}}}, "4 lines")

		whole := ""
		for next := []scripts.Range{{Path: "ServerStorage.Wide"}}; next != nil; {
			page := call[scripts.ReadOutput](d, "read_scripts", args{"scripts": next})
			whole, next = whole+page.Scripts[0].Text, page.Next
		}
		d.equal("a line longer than a page", []any{strings.Count(whole, "é"), strings.HasSuffix(whole, "3\tb\n")}, []any{20000, true})
	})
}
