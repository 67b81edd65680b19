local red = Color3.new(1, 0, 0)

for value, text in
	{
		[Vector3.new(0.1, 2, 3)] = "Vector3 0.10000000149011612, 2, 3",
		[Vector2.new(1, 2) * 2 + Vector2.one] = "Vector2 3, 5",
		[CFrame.new(1, 2, 3) - Vector3.one] = "CFrame 0, 1, 2, 1, 0, 0, 0, 1, 0, 0, 0, 1",
		[Color3.fromHSV(1 / 3, 1, 1)] = "Color3 0, 1, 0",
		[BrickColor.new("no such colour")] = "BrickColor Medium stone grey",
		[UDim2.new(0.5, 1.9, 0, 2)] = "UDim2 {0.5, 1}, {0, 2}",
		[Rect.new(1, 2, 3, 4)] = "Rect 1, 2, 3, 4",
		[NumberRange.new(1)] = "NumberRange 1 1 ",
		[NumberSequence.new(1, 2)] = "NumberSequence 0 1 0 1 2 0 ",
		[ColorSequence.new(red)] = "ColorSequence 0 1 0 0 0 1 1 0 0 0 ",
		[Font.fromId(5, Enum.FontWeight.Bold)] = "Font Font { Family = rbxassetid://5, Weight = Bold, Style = Normal }",
		[PhysicalProperties.new(1, 0.5, 9)] = "PhysicalProperties 1, 0.5, 1, 1, 1",
		[Ray.new(Vector3.zero, Vector3.yAxis)] = "Ray {0, 0, 0}, {0, 1, 0}",
		[DateTime.fromIsoDate("1970-01-02T00:00:01Z")] = "DateTime 86401000",
		[Faces.new(Enum.NormalId.Top)] = "Faces Top",
		[Enum.Material:FromValue(288)] = "EnumItem Enum.Material.Neon",
		[Enum.Material] = "Enum Material",
	}
do
	assert(`{typeof(value)} {value}` == text, `{value} is not {text}`)
end

assert(type(Vector3.one) == "vector" and Vector3.new(3, 4).Magnitude == 5, "Vector3 is native")
assert(Color3.fromHex("#f00") == red and red ~= Color3.new() and red:ToHex() == "ff0000", "equality is by value")
assert(not pcall(NumberSequence.new, { NumberSequenceKeypoint.new(0, 1) }), "sequences are checked")

local frame = CFrame.new(1, 2, 3) * CFrame.Angles(0, math.pi / 2, 0)
assert(frame.LookVector:FuzzyEq(-Vector3.xAxis), "rotations are right-handed")
assert((frame:Inverse() * (frame * Vector3.one)):FuzzyEq(Vector3.one), "Inverse undoes")
assert(CFrame.new(frame:GetComponents()) == frame, "components round-trip")

return "passed"
