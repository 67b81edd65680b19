--!strict
-- Counts the children of the places where an asset can land, or with earlier counts describes what came since.

local pace = require("@core/pace")

type Root = {
	path: string,
	className: string,
	descendants: number,
	size: { number }?,
	position: { number }?,
	tree: { string },
}

local SERVICES = {
	"Workspace",
	"Lighting",
	"MaterialService",
	"ReplicatedStorage",
	"ServerScriptService",
	"ServerStorage",
	"SoundService",
	"StarterGui",
	"StarterPack",
}
local MOST_ROOTS, MOST_LINES = 8, 40

local function parents(path: string?): { Instance }
	local found: { Instance } = {}
	for _, name in SERVICES do
		table.insert(found, game:GetService(name))
	end
	local named: Instance? = game
	for _, name in string.split(string.gsub(path or "Workspace", "^game%.", ""), ".") do
		named = named and named:FindFirstChild(name)
	end
	if named and not table.find(found, named) then
		table.insert(found, named)
	end
	return found
end

local function outline(instance: Instance, depth: number, lines: { string })
	table.insert(lines, `{string.rep("  ", depth)}{instance.Name} ({instance.ClassName})`)
	for _, child in instance:GetChildren() do
		if #lines >= MOST_LINES then
			return
		end
		outline(child, depth + 1, lines)
	end
end

local function rounded(point: Vector3): { number }
	return { math.round(point.X * 100) / 100, math.round(point.Y * 100) / 100, math.round(point.Z * 100) / 100 }
end

-- Half of the box, along the world's axes, that holds a turned part.
local function reach(part: BasePart): Vector3
	local frame, size = part.CFrame, part.Size
	return (frame.RightVector:Abs() * size.X + frame.UpVector:Abs() * size.Y + frame.LookVector:Abs() * size.Z) / 2
end

local function describe(instance: Instance): Root
	local members = instance:GetDescendants()
	local root: Root =
		{ path = instance:GetFullName(), className = instance.ClassName, descendants = #members, tree = {} }
	outline(instance, 0, root.tree)
	if #members >= #root.tree then
		table.insert(root.tree, `and {#members + 1 - #root.tree} more`)
	end
	table.insert(members, instance)
	local low: Vector3?, high: Vector3? = nil, nil
	for _, member in members do
		if member:IsA("BasePart") then
			local from, to = member.Position - reach(member), member.Position + reach(member)
			low, high = from:Min(low or from), to:Max(high or to)
		end
		pace()
	end
	if low and high then
		root.size, root.position = rounded(high - low), rounded((high + low) / 2)
	end
	return root
end

return function(args: { parent: string?, counts: { number }? }): { value: { any } }
	local counts, roots = {}, {}
	for i, parent in parents(args.parent) do
		local children = parent:GetChildren()
		counts[i] = #children
		for at = (args.counts and args.counts[i] or #children) + 1, #children do
			if #roots < MOST_ROOTS then
				table.insert(roots, describe(children[at]))
			end
		end
	end
	return { value = if args.counts then roots else counts }
end
