-- Roblox's values are userdata. Each has a metatable of its own, its box, which also holds its state.
local Box = {}

export type Box = { kind: string, proxy: any, [string]: any }

-- Weak both ways: a userdata and its box keep each other alive.
local boxes: { [any]: Box } = setmetatable({}, { __mode = "kv" }) :: any
Box.of = boxes

function Box.new(kind: string, metamethods: { [string]: any }): Box
	local proxy = newproxy(true)
	local box = getmetatable(proxy)
	for name, metamethod in metamethods do
		box[name] = metamethod
	end
	box.__metatable = "The metatable is locked"
	box.kind = kind
	box.proxy = proxy
	boxes[proxy] = box
	return box
end

function Box.typeof(value: any): string
	local native = type(value)
	if native == "vector" then
		return "Vector3"
	end
	local box = native == "userdata" and boxes[value]
	return if box then box.kind else native
end

-- Raises an error with no position, as Roblox's C++ does.
function Box.fail(message: string): never
	error(message, 0)
end

function Box.expect(value: any, kind: string): any
	if Box.typeof(value) ~= kind then
		Box.fail(if value == nil then "Argument missing or nil" else `Unable to cast {Box.typeof(value)} to {kind}`)
	end
	return value
end

-- A string argument, for which a number will do.
function Box.text(value: any): string
	return if type(value) == "number" then tostring(value) else Box.expect(value, "string")
end

return Box
