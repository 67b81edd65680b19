--!strict
-- Our code holds Studio's main thread, so long loops call this to let a frame through.

local LONGEST_HOLD = 0.05

local resumedAt = os.clock()

return function()
	if os.clock() - resumedAt > LONGEST_HOLD and coroutine.isyieldable() then
		task.wait()
		resumedAt = os.clock()
	end
end
