-- Swaps the headers of envelopes, as Retiming describes.
--
-- Arguments of a key: the expected header, the new one, and the time to live.
-- Answers of a key: as those of write.lua.

local MADE, REFUSED, LOCKED = 1, 3, 4
local _, listeners = audience()
local answers = {}
for i = 1, (#KEYS - 2) / 3 do
  local at = 3 * i
  local key = member(at)
  local entry, _, lock = fetch(at, key)
  local status, found = MADE, false
  if lock then
    status = LOCKED
  elseif not entry or string.sub(entry, 1, HEADER) ~= ARGV[at - 1] then
    status, found = REFUSED, entry
  else
    local retimed = ARGV[at] .. string.sub(entry, HEADER + 1)
    keep(KEYS[at], ENTRIES, key, retimed, withGrace(ARGV[at + 1], listeners))
    if listeners then
      -- The same token tells them that only the deadline has moved.
      announceChange(listeners, key, entry, retimed, ZERO)
    end
  end
  answers[2 * i - 1], answers[2 * i] = status, found
end
return answers
