-- Captures the RAM and the picture after each frame count in frames.txt, then quits.

local GD_HEADER_SIZE = 11

local folder = os.getenv("DONSOL_WORKSPACE")
local output = assert(io.open(folder .. "/captures.bin", "wb"))
local frames = {}
for line in io.lines(folder .. "/frames.txt") do
    frames[#frames + 1] = tonumber(line)
end

emu.speedmode("nothrottle")
for _, frame in ipairs(frames) do
    while emu.framecount() < frame do
        emu.frameadvance()
    end
    output:write(memory.readbyterange(0, 0x800))
    -- "true" asks for the picture without FCEUX's own messages on it.
    output:write(gui.gdscreenshot(true):sub(GD_HEADER_SIZE + 1))
end
output:close()
emu.exit()
