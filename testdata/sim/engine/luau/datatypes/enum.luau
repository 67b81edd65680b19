-- The Enum global. Each enum is read from the API data when it is first used.
local Box = require("core/box")
local Host = require("host")

local Enums = {}

local loaded: { [string]: Box.Box } = {}

local function memberOf(proxy: any, key: any): any
	return Box.of[proxy].members[key] or Box.fail(`{key} is not a valid member of "{Box.of[proxy].path}"`)
end

local function textOf(proxy: any): string
	return Box.of[proxy].text
end

local function new(kind: string, path: string, text: string, members: { [string]: any }): Box.Box
	local box = Box.new(kind, { __index = memberOf, __tostring = textOf })
	box.path, box.text, box.members = path, text, members
	return box
end

local function load(name: string, description: string): Box.Box
	local items, byName, byValue = {}, {}, {}
	local enum = new("Enum", `Enum.{name}`, name, {
		GetEnumItems = function(): { any }
			return table.clone(items)
		end,
		FromName = function(_: any, itemName: string): any
			return byName[itemName]
		end,
		FromValue = function(_: any, value: number): any
			return byValue[value]
		end,
	})
	local function isA(_: any, enumName: string): boolean
		return enumName == name
	end
	for itemName, digits in description:gmatch("(%S+):(%S+)") do
		local path, value = `Enum.{name}.{itemName}`, tonumber(digits)
		local item = new("EnumItem", path, path, { Name = itemName, Value = value, EnumType = enum.proxy, IsA = isA })
		table.insert(items, item.proxy)
		byName[itemName], byValue[value], enum.members[itemName] = item.proxy, item.proxy, item.proxy
	end
	return enum
end

local function find(name: any): any?
	local description = not loaded[name] and Host.call("api", `enum {name}`)
	if description then
		loaded[name] = load(name, description)
	end
	return loaded[name] and loaded[name].proxy
end

local function getEnums(): { any }
	local all = {}
	for name in Host.call("api", "list Enums"):gmatch("%S+") do
		table.insert(all, find(name))
	end
	return all
end

Enums.global = Box.new("Enums", {
	__index = function(_: any, key: any): any
		return if key == "GetEnums" then getEnums else find(key) or Box.fail(`{key} is not a valid member of "Enum"`)
	end,
	__tostring = function(): string
		return "Enums"
	end,
}).proxy

-- The item that a value stands for: the item itself, its name or its number.
function Enums.coerce(enumName: string, value: any): any?
	local enum = find(enumName)
	if type(value) == "string" then
		return enum:FromName(value)
	elseif type(value) == "number" then
		return enum:FromValue(value)
	end
	return if Box.typeof(value) == "EnumItem" and value.EnumType == enum then value else nil
end

function Enums.expect(enumName: string, value: any): any
	return Enums.coerce(enumName, value) or Box.fail(`Unable to cast {Box.typeof(value)} to Enum.{enumName}`)
end

return Enums
