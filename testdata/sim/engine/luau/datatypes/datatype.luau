-- What every immutable datatype shares: fields, methods, equality and text.
local Box = require("core/box")

export type Fields = { [any]: any }
export type Definition = {
	text: (fields: Fields) -> string,
	-- Members that are worked out from the fields.
	getters: { [string]: (fields: Fields) -> any }?,
	methods: { [string]: (...any) -> ...any }?,
	operators: { [string]: (...any) -> any }?,
}

local Datatype = {
	-- Each datatype's global, such as Color3.
	libraries = {} :: { [string]: { [string]: any } },
	definitions = {} :: { [string]: Definition },
	makers = {} :: { [string]: (Fields) -> any },
}

function Datatype.number(value: any): number
	if value == nil then
		return 0
	end
	return tonumber(value) or Box.fail(`invalid argument (number expected, got {Box.typeof(value)})`)
end

function Datatype.float32(value: any): number
	return vector.create(Datatype.number(value), 0, 0).x
end

function Datatype.integer(value: any): number
	return (math.modf(Datatype.number(value)))
end

-- Numbers as Roblox lists them: "1, 2.5".
function Datatype.list(format: string, ...: number): string
	return string.format(string.rep(format .. ", ", select("#", ...)):sub(1, -3), ...)
end

function Datatype.fields(value: any, kind: string): Fields
	return Box.of[Box.expect(value, kind)].fields
end

local function same(a: any, b: any): boolean
	if type(a) ~= "table" or type(b) ~= "table" then
		return a == b
	end
	for key, value in a do
		if not same(value, b[key]) then
			return false
		end
	end
	return #a == #b
end

local function equal(a: any, b: any): boolean
	return Box.of[a].kind == Box.of[b].kind and same(Box.of[a].fields, Box.of[b].fields)
end

local function refuseAssignment(_: any, key: any)
	Box.fail(`{key} cannot be assigned to`)
end

-- Returns the datatype's library, to be filled in, and a function that makes a value from its fields.
function Datatype.define(kind: string, definition: Definition): ({ [string]: any }, (Fields) -> any)
	local getters, methods = definition.getters or {}, definition.methods or {}
	local metamethods = table.clone(definition.operators or {})
	metamethods.__eq = equal
	metamethods.__newindex = refuseAssignment
	function metamethods.__tostring(value: any): string
		return definition.text(Box.of[value].fields)
	end
	function metamethods.__index(value: any, key: any): any
		local fields = Box.of[value].fields
		if getters[key] then
			return getters[key](fields)
		end
		local field = if type(key) == "string" then fields[key] else nil
		if field == nil then
			return methods[key] or Box.fail(`{key} is not a valid member of {kind}`)
		end
		return if type(field) == "table" then table.clone(field) else field
	end
	local function make(fields: Fields): any
		local box = Box.new(kind, metamethods)
		box.fields = fields
		return box.proxy
	end
	Datatype.libraries[kind], Datatype.definitions[kind], Datatype.makers[kind] = {}, definition, make
	return Datatype.libraries[kind], make
end

return Datatype
