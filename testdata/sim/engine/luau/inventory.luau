-- Lists the API that the simulator offers, as lines of "kind owner member", so that a test can check it.
local Box = require("core/box")
local Classes = require("instance/classes")
local Datatype = require("datatypes/datatype")
local Enums = require("datatypes/enum")

local function addClasses(lines: { string })
	local seen = {}
	local roots = { DataModel = true, EditableImage = true, InputObject = true, Player = true, Terrain = true }
	for _, names in { Classes.list("Services"), Classes.list("CreatableInstances"), roots } do
		for className in names do
			local class = assert(Classes.find(className), className)
			table.insert(lines, `class {className} -`)
			for name, member in class.members do
				if not seen[member] then
					seen[member] = true
					table.insert(lines, `class {member.owner} {name}`)
				end
			end
		end
	end
end

local function addDatatypes(lines: { string }, samples: { any })
	local fieldsOf = { Vector3 = { X = true, Y = true, Z = true } }
	for _, sample in samples do
		fieldsOf[Box.typeof(sample)] = Box.of[sample].fields
	end
	for kind, definition in Datatype.definitions do
		local fields = assert(fieldsOf[kind], `there is no sample of {kind}`)
		for _, members in { fields, definition.getters or {}, definition.methods or {} } do
			for name in members do
				table.insert(lines, `datatype {kind} {if type(name) == "string" then name else "-"}`)
			end
		end
		for name in Datatype.libraries[kind] do
			table.insert(lines, `constructor {kind} {name}`)
		end
	end
end

return function(samples: { any }): string
	local lines = {}
	addClasses(lines)
	addDatatypes(lines, samples)
	for _, enum in Enums.global:GetEnums() do
		for _, item in enum:GetEnumItems() do
			table.insert(lines, `enum {enum} {item.Name}`)
		end
	end
	return table.concat(lines, "\n")
end
