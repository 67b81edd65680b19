--!strict
-- Runs a request: the guard first, then each step until one replies.

local Frame = require("@core/frame")
local Identity = require("@core/identity")

export type Reply = Frame.Reply
-- room is how many characters a page may have.
export type Call = { nonce: string, room: number }
-- A step that needs the user's spliced code returns a function to be handed it.
export type Step = (args: any, call: Call) -> (Reply | (spliced: any) -> Reply)?
type Request = { nonce: string, guard: Identity.Guard, replyLimit: number, args: any }

local FRAME_AND_VALUE = 250
local SMALLEST_ROOM = 64

local function answer(nonce: string, work: (...any) -> any, ...: any): any
	local ok, reply = pcall(work, ...)
	if ok and type(reply) == "function" then
		return function(spliced: any): string
			return answer(nonce, reply, spliced)
		end
	end
	if ok then
		ok, reply = pcall(Frame.encode, nonce, reply)
	end
	return if ok then reply else Frame.encode(nonce, { status = "fault", value = string.sub(tostring(reply), 1, 2000) })
end

local function run(steps: { Step }, request: Request): any
	if not Identity.matches(request.guard) then
		return { status = "wrongPlace", value = Identity.read() }
	end
	local call = { nonce = request.nonce, room = math.max(request.replyLimit - FRAME_AND_VALUE, SMALLEST_ROOM) }
	for _, step in steps do
		local reply = step(request.args, call)
		if reply then
			return reply
		end
	end
	return {}
end

return function(steps: { Step }, request: Request): any
	return answer(request.nonce, run, steps, request)
end
