-- Studio's tools other than execute_luau, by name. Each takes a window and its checked arguments, and returns text.
local tools = {}

for _, module in { "session", "scripts", "explorer", "input", "cloud" } do
	for name, tool in require("tools/" .. module) do
		tools[name] = tool
	end
end

return tools
