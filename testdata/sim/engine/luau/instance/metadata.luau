-- Attributes, tags, change signals and selectors.
local Box = require("core/box")
local Classes = require("instance/classes")
local Node = require("instance/node")
local Permissions = require("instance/permissions")
local Proxy = require("instance/proxy")
local Values = require("instance/values")

type Node = Node.Node

local Instance = Classes.methods("Instance")

function Instance.GetAttribute(node: Node, name: string): any
	return node.attributes and node.attributes[Box.text(name)]
end

function Instance.GetAttributes(node: Node): { [string]: any }
	return if node.attributes then table.clone(node.attributes) else {}
end

function Instance.SetAttribute(node: Node, name: string, value: any)
	Permissions.checkWrite(node)
	Values.checkAttribute(Box.text(name), value)
	if Instance.GetAttribute(node, name) ~= value then
		Node.change(node, "attribute", Box.text(name), value)
	end
end

function Instance.GetAttributeChangedSignal(node: Node, name: string): any
	return Node.signal(node, `attribute {name}`).proxy
end

function Instance.GetPropertyChangedSignal(node: Node, name: string): any
	local member = node.class.members[name]
	if not (member and Classes.isProperty(member)) then
		Box.fail(`{name} is not a valid property name.`)
	end
	return Node.signal(node, `property {name}`).proxy
end

local function hasTag(node: Node, tag: string): boolean
	return node.tags ~= nil and table.find(node.tags, tag) ~= nil
end
Instance.HasTag = hasTag

function Instance.GetTags(node: Node): { string }
	return if node.tags then table.clone(node.tags) else {}
end

for method, isPresent in { AddTag = true, RemoveTag = false } do
	Instance[method] = function(node: Node, tag: string)
		Permissions.checkWrite(node)
		if hasTag(node, Box.text(tag)) ~= isPresent then
			Node.change(node, "tag", Box.text(tag), isPresent)
		end
	end
end

local function matchesBracket(node: Node, term: string): boolean
	local dollar, name, wanted = term:match("^%[%s*(%$?)([%w_]+)%s*=?%s*[\"']?(.-)[\"']?%s*%]$")
	local value = Instance.GetAttribute(node, name)
	if dollar == "" then
		value = node.class.members[name] and Proxy.read(node, node.class.members[name])
	end
	local text = if Box.typeof(value) == "EnumItem" then value.Name else tostring(value)
	return value ~= nil and (wanted == "" or wanted == text)
end

-- Selectors such as Part.Tag#Name[Anchored = true][$attribute]:not(…), without combinators.
local function matches(node: Node, selector: string): boolean
	if selector == "" then
		return true
	end
	local term = selector:match("^[.#]?[%w_-]+") or selector:match("^%b[]") or selector:match("^:not%b()")
	if not term then
		Box.fail(`studiosim does not model the selector "{selector}"`)
	end
	local sigil, rest = term:sub(1, 1), term:sub(2)
	local holds = if sigil == "."
		then hasTag(node, rest)
		elseif sigil == "#" then node.name == rest
		elseif sigil == "[" then matchesBracket(node, term)
		elseif sigil == ":" then not matches(node, term:sub(6, -2))
		else node.class.isA[term] == true
	return holds and matches(node, selector:sub(#term + 1))
end

function Instance.QueryDescendants(node: Node, selectors: string): { any }
	local found = {}
	for _, candidate in Node.descendants(node) do
		for selector in selectors:gmatch("%s*([^,]*[^,%s])") do
			if matches(candidate, selector) then
				table.insert(found, candidate.proxy)
				break
			end
		end
	end
	return found
end
