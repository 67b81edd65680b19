-- Classes and their members come from the API data, so that the simulator cannot offer one that Roblox lacks.
local Host = require("host")

export type Member = {
	name: string,
	owner: string,
	-- "method", "event", "callback", or a property's type, such as "Vector3", "Enum.Material" or "BasePart?".
	kind: string,
	-- Who may read and write it: "any", "plugin" or "none".
	read: string,
	write: string,
	-- A method's body, which takes a node in place of self.
	call: ((...any) -> ...any)?,
	-- A property's accessors, where it is more than a stored value.
	get: ((node: any) -> any)?,
	set: ((node: any, value: any) -> ())?,
	-- Raises an error if the running code may not use the member.
	check: ((action: string) -> ())?,
}

export type Class = { name: string, super: Class?, isA: { [string]: boolean }, members: { [string]: Member } }

local Classes = {}

local loaded: { [string]: Class } = {}
local lists: { [string]: { [string]: boolean } } = {}

local function load(name: string, description: string): Class
	local super = Classes.find(description:match("^%S+"))
	local class = {
		name = name,
		super = super,
		isA = table.clone(if super then super.isA else {}),
		members = table.clone(if super then super.members else {}),
	}
	class.isA[name] = true
	for member, kind, read, write in description:gmatch(" ([^:]+):([^:]+):(%a+):(%a+)") do
		local inherited = class.members[member]
		-- TypeScript repeats some inherited members only to narrow their types.
		if not inherited or inherited.kind == "unknown" then
			kind = if member == "Changed" then "event" else kind
			class.members[member] = { name = member, owner = name, kind = kind, read = read, write = write }
		end
	end
	return class
end

function Classes.find(name: string): Class?
	local description = not loaded[name] and Host.call("api", `class {name}`)
	if description then
		loaded[name] = load(name, description)
	end
	return loaded[name]
end

function Classes.member(className: string, name: string): Member
	local class = assert(Classes.find(className), `Roblox has no class {className}`)
	return assert(class.members[name], `Roblox has no {className}.{name}`)
end

-- The names in "Services" or "CreatableInstances", as a set.
function Classes.list(listName: string): { [string]: boolean }
	if not lists[listName] then
		lists[listName] = {}
		for name in Host.call("api", `list {listName}`):gmatch("%S+") do
			lists[listName][name] = true
		end
	end
	return lists[listName]
end

-- Returns a table in which to define the class's methods.
function Classes.methods(className: string): { [string]: (...any) -> ...any }
	return setmetatable({}, {
		__index = function(_: any, name: string): any
			return Classes.member(className, name).call
		end,
		__newindex = function(_: any, name: string, body: (...any) -> ...any)
			Classes.member(className, name).call = body
		end,
	}) :: any
end

-- Gives a class its own copy of an inherited member.
function Classes.override(className: string, name: string): Member
	local member = table.clone(Classes.member(className, name))
	loaded[className].members[name] = member
	return member
end

function Classes.accessor(className: string, name: string, get: (any) -> any, set: ((any, any) -> ())?)
	local member = Classes.member(className, name)
	member.get, member.set = get, set
end

function Classes.isProperty(member: Member): boolean
	return member.kind ~= "method" and member.kind ~= "event" and member.kind ~= "callback"
end

return Classes
