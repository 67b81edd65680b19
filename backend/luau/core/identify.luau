--!strict
-- The step that only says which place this is.

local Identity = require("@core/identity")

return function(): { value: Identity.Identity }
	return { value = Identity.read() }
end
