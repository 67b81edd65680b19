-- Every datatype's global, by name.
local Datatype = require("datatypes/datatype")

for _, module in { "vectors", "cframe", "colors", "layout", "sequences", "physical", "other" } do
	require("datatypes/" .. module)
end

for _, library in Datatype.libraries do
	table.freeze(library)
end

return Datatype.libraries
