--!strict
-- The step that says how the camera stands, because Studio's own capture can leave it changed.

return function(): { value: string }
	local camera = workspace.CurrentCamera
	return { value = if camera then camera.CameraType.Name else "" }
end
