--!strict
-- The step that reads LogService's history from a cursor on. The history forgets its oldest lines and numbers none,
-- so a cursor is a second, how many of its lines were seen, and hashes by which to recognise them.

local Codec = require("@core/codec")
local Identity = require("@core/identity")
local Values = require("@core/values")

type Entry = { message: string, messageType: Enum.MessageType, timestamp: number }
type Cursor = { world: string, second: number, seen: number, all: string, last: string }
type Args = { cursor: Cursor?, budget: number, skip: boolean? }

local LONGEST_LINE = 2000
-- LogService keeps 512 lines, so a history about this long may have lost its start.
local NEARLY_FULL = 500

local function hash(entries: { Entry }, first: number, last: number): string
	local messages = {}
	for i = first, last do
		table.insert(messages, if entries[i] then string.sub(entries[i].message, 1, LONGEST_LINE) else "")
	end
	return string.sub(Codec.hash(table.concat(messages, "\n")), 1, 8)
end

local function firstOf(entries: { Entry }, second: number): number
	local first = 1
	while entries[first] and entries[first].timestamp < second do
		first += 1
	end
	return first
end

-- Returns the first new entry, and whether lines before it may have been forgotten unread.
local function resume(entries: { Entry }, cursor: Cursor?, world: string): (number, boolean)
	local mayHaveLost = #entries >= NEARLY_FULL
	if not cursor or cursor.world ~= world or cursor.seen == 0 then
		return 1, mayHaveLost
	end
	local first = firstOf(entries, cursor.second)
	local last = first + cursor.seen - 1
	local function isOfThatSecond(i: number): boolean
		return entries[i] ~= nil and entries[i].timestamp == cursor.second
	end
	if isOfThatSecond(last) and hash(entries, first, last) == cursor.all then
		return last + 1, false
	end
	for i = math.min(last, #entries), first, -1 do
		if isOfThatSecond(i) and hash(entries, i, i) == cursor.last then
			return i + 1, false
		end
	end
	return first, mayHaveLost
end

local function cursorAfter(entries: { Entry }, last: number, world: string): Cursor
	local second = if entries[last] then entries[last].timestamp else 0
	local first = firstOf(entries, second)
	return {
		world = world,
		second = second,
		seen = last - first + 1,
		all = hash(entries, first, last),
		last = hash(entries, last, last),
	}
end

return function(args: Args, call: { room: number }): { value: any }
	local entries: { Entry } = game:GetService("LogService"):GetLogHistory()
	local world = Identity.read().debugId or ""
	local unread, missed = resume(entries, args.cursor, world)
	if args.skip then
		unread = #entries + 1
	end
	local lines, room = {}, math.min(args.budget, call.room // 3)
	-- An error's stack follows it as info lines, which must not land on another page.
	while
		entries[unread]
		and (room > 0 or (entries[unread].messageType.Name == "MessageInfo" and room > -args.budget / 2))
	do
		local entry = entries[unread]
		local line = {
			kind = entry.messageType.Name,
			second = entry.timestamp,
			text = string.sub(entry.message, 1, LONGEST_LINE),
			bytes = #entry.message,
		}
		table.insert(lines, line)
		room -= #Values.encode(line)
		unread += 1
	end
	local cursor = cursorAfter(entries, unread - 1, world)
	return { value = { lines = lines, cursor = cursor, missed = missed, left = #entries - unread + 1 } }
end
