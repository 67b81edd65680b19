--!strict
-- Writes paths in the exact form that the tools read: game.Workspace["a.b"].Coin[2]

local Siblings = require("@core/siblings")

local Path = {}

local function escape(character: string): string
	return if character == '"' or character == "\\"
		then "\\" .. character
		else string.format("\\x%02x", string.byte(character))
end

-- What one instance adds to its parent's path. Only twins have an ordinal.
function Path.step(name: string, ordinal: number?): string
	local step = "." .. name
	if not utf8.len(name) then
		step = `["{(string.gsub(name, '[%c"\\\128-\255]', escape))}"]`
	elseif name == "" or string.find(name, '[%c"./%[%]]') or string.find(name, "^ ") or string.find(name, " $") then
		step = `["{(string.gsub(name, '[%c"\\]', escape))}"]`
	end
	return if ordinal then `{step}[{ordinal}]` else step
end

function Path.of(instance: Instance, siblingsOf: Siblings.Lookup): string
	local parent = instance.Parent
	if not parent then
		return if instance == game then "game" else instance.Name
	end
	local siblings = siblingsOf(parent)
	local name = siblings.names[instance] or instance.Name
	local hasTwin = siblings.byName[name] and #siblings.byName[name] > 1
	return Path.of(parent, siblingsOf) .. Path.step(name, if hasTwin then siblings.ordinals[instance] else nil)
end

return Path
