-- What a property or attribute accepts, and what it stores.
local Box = require("core/box")
local Classes = require("instance/classes")
local Datatype = require("datatypes/datatype")
local Enums = require("datatypes/enum")

local Values = {}

local MAX_STRING = 200000

local function setOf(names: string): { [string]: boolean }
	local set = {}
	for name in names:gmatch("%S+") do
		set[name] = true
	end
	return set
end

-- The API data calls every number "number". Those not listed here are float32.
local INTEGERS = setOf([[
	BorderSizePixel DisplayOrder Duration LayoutOrder MaxPlayers MaxVisibleGraphemes RootPriority UserId ZIndex
]])
local ATTRIBUTE_TYPES = setOf([[
	nil boolean number string BrickColor CFrame Color3 ColorSequence EnumItem Font NumberRange NumberSequence Rect
	UDim UDim2 Vector2 Vector3
]])

local function storeNumber(member: Classes.Member, value: number): number
	if member.owner == "NumberValue" then
		return value
	end
	return if INTEGERS[member.name] or member.owner == "IntValue" then math.round(value) else Datatype.float32(value)
end

local function storeString(member: Classes.Member, value: string): string
	if #value >= MAX_STRING then
		Box.fail(
			`Unable to assign property {member.name}. Provided string length ({#value}) is greater than or equal to `
				.. `max length ({MAX_STRING})`
		)
	end
	return value
end

function Values.coerce(member: Classes.Member, value: any): any
	local kind, given = member.kind:match("[^?]+"), Box.typeof(value)
	local isText = kind == "string" or kind == "ProtectedString" or kind == "ContentId"
	if kind == "number" and tonumber(value) then
		return storeNumber(member, tonumber(value) :: number)
	elseif isText and (given == "string" or given == "number") then
		return storeString(member, tostring(value))
	elseif kind == given or kind == "unknown" or (kind == "callback" and (given == "function" or given == "nil")) then
		return value
	elseif given == "nil" and kind ~= member.kind then
		return nil
	elseif given == "Instance" and Box.of[value].class.isA[kind] then
		return value
	end
	local enumName = kind:match("^Enum%.(%w+)$")
	if enumName then
		return Enums.coerce(enumName, value) or Box.fail(`Invalid value "{value}" for enum {enumName}`)
	end
	local wanted = if isText then "string" elseif kind == "boolean" then "bool" else kind
	return Box.fail(`Unable to assign property {member.name}. {wanted} expected, got {given}`)
end

function Values.checkAttribute(name: string, value: any)
	if #name > 100 then
		Box.fail("Attribute name exceeds 100 character limit")
	elseif not name:match("^[%w_]+$") then
		Box.fail(`Attribute name "{name}" contains illegal characters`)
	elseif name:sub(1, 3) == "RBX" then
		Box.fail("Attribute names starting with RBX are reserved for Roblox's own scripts")
	elseif not ATTRIBUTE_TYPES[Box.typeof(value)] then
		Box.fail(`{Box.typeof(value)} is not a supported attribute type`)
	end
end

return Values
