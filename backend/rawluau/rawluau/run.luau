--!strict
-- The step that runs the user's code, once, and sends back everything that came of it.
-- The pages hold the result's text, and then the prints and the types as JSON.

local After = require("@mirror/after")
local Page = require("@core/page")
local Stage = require("@core/stage")
local Values = require("@core/values")
local newConsole = require("@rawluau/console")

type Call = { nonce: string, room: number }
type Reply = { status: string?, value: any, page: string? }
type Outcome = { ok: boolean, text: string, line: number?, types: { string } }

-- On the code's own first line, so that line numbers stay the user's.
local PROLOGUE = "local print, warn = ...; "
local LARGEST = 64 * 2 ^ 20

local function asText(value: any): string
	return if type(value) == "string" and utf8.len(value) then value else Values.encode(value)
end

local function innermostLine(chunk: string): number?
	for level = 3, 200 do
		local source, line = debug.info(level, "sl")
		if source == chunk or not source then
			return line
		end
	end
	return nil
end

local function describe(results: any): string
	local text = if results.n == 0
		then "nil"
		elseif results.n == 1 then asText(results[1])
		else Values.encodeList(results, results.n)
	if #text > LARGEST then
		error("the value is larger than 64 MB", 0)
	end
	return text
end

local function attempt(code: (...any) -> ...any, console: newConsole.Console): Outcome
	local chunk, line = debug.info(code, "s"), nil
	local function finished(ok: boolean, ...: any): (boolean, any)
		return ok, table.pack(...)
	end
	local ok, results = finished(xpcall(code, function(failure: any): any
		line = innermostLine(chunk)
		return failure
	end, console.print, console.warn))
	console.open = false
	local types = {}
	for i = 1, if ok then results.n else 0 do
		types[i] = typeof(results[i])
	end
	local described, text = pcall(describe, results)
	if not described then
		text = `The code ran to its end, but its result cannot be returned: {text}.`
	end
	return { ok = ok and described, text = text, line = line, types = types }
end

local function reply(outcome: Outcome, console: newConsole.Console, call: Call, after: After.After?): Reply
	local rest = Values.encode({ types = outcome.types, output = console.lines, dropped = console.dropped })
	local stream = Page.streamOf(outcome.text .. rest)
	local taken = if after then #Values.encode(after) * 4 // 3 else 0
	local page = Page.take(stream, math.max(call.room - taken, call.room // 2))
	local staged = Stage.keep(call.nonce, stream, call.room)
	local value = { ok = outcome.ok, line = outcome.line, bytes = #outcome.text, staged = staged, after = after }
	return { value = value, page = page }
end

local function run(code: (...any) -> ...any, mirror: any, call: Call): Reply
	local console = newConsole()
	local outcome = attempt(code, console)
	return reply(outcome, console, call, mirror and After.everything(mirror, call.room // 4))
end

return function(args: { code: string?, mirror: any }, call: Call): Reply | (any) -> Reply
	if not args.code then
		return function(spliced: any): Reply
			return run(spliced, args.mirror, call)
		end
	end
	local offered, code, syntaxError = pcall(loadstring, PROLOGUE .. args.code, "=code")
	if not offered then
		return { status = "noLoadstring" }
	elseif not code then
		local refusal = reply({ ok = false, text = asText(syntaxError), types = {} }, newConsole(), call)
		refusal.status = "syntaxError"
		return refusal
	end
	return run(code, args.mirror, call)
end
