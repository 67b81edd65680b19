--!strict
-- Says what a write has just changed, in the write's own call, so that nobody's later work is counted as its doing.

local Route = require("@mirror/route")
local Scripts = require("@mirror/scripts")
local check = require("@mirror/check")
local pace = require("@core/pace")

export type After = { stale: string?, added: Tally?, removed: Tally? }
type Tally = { count: number, some: { string } }

local MOST_NAMED = 12
local ROOM_FOR_DETAIL = 2000
local EMPTY_PAGE_OF_MORE = "r+"

local After = {}

-- hubHasSources spares sending back what the hub has just sent.
function After.scripts(mirror: any, room: number, hubHasSources: boolean?): After
	Route.forget()
	Scripts.forget()
	mirror.factsOnly = hubHasSources
	local ok, reply = pcall(check, { mirror = mirror }, { room = math.max(room, ROOM_FOR_DETAIL) })
	if ok and not reply then
		return { stale = "" }
	end
	return { stale = if ok and room >= ROOM_FOR_DETAIL then reply.page else EMPTY_PAGE_OF_MORE }
end

local function onlyIn(these: { Instance }, those: { Instance }, tally: Tally, named: number)
	local same = #these == #those
	for i = 1, if same then #these else 0 do
		same = same and these[i] == those[i]
	end
	if same then
		return
	end
	local present = {}
	for _, instance in those do
		present[instance] = true
	end
	for _, instance in these do
		if not present[instance] and instance.Parent ~= game and not instance:IsA("LuaSourceContainer") then
			tally.count += 1
			if #tally.some < named then
				table.insert(tally.some, `{instance.ClassName} {string.sub(instance.Name, 1, 40)}`)
			end
		end
	end
	pace()
end

-- Also counts the other instances that came and went, which no restore point holds.
function After.everything(mirror: any, room: number): After
	local before = Scripts.walked
	local after = After.scripts(mirror, room)
	local named = if room >= ROOM_FOR_DETAIL then MOST_NAMED else 0
	local added, removed = { count = 0, some = {} }, { count = 0, some = {} }
	pcall(onlyIn, Scripts.walked, before, added, named)
	pcall(onlyIn, before, Scripts.walked, removed, named)
	after.added, after.removed = if added.count > 0 then added else nil, if removed.count > 0 then removed else nil
	return after
end

return After
