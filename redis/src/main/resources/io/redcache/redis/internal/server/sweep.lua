-- Deletes entries with their leases, unless another thread has locked them.
--
-- Arguments of a key: the caller's own lock, and now if listeners are to hear of it, or else ''.
-- Answer of a key: a status as in write.lua.

local OVER_NOTHING, OVER_LIVE, LOCKED = 0, 1, 4
local ANYBODY = '\0\0\0\0\0\0\0\2'
local near, listeners = audience()
local answers = {}
for i = 1, (#KEYS - 2) / 3 do
  local at, owner, now = 3 * i, ARGV[2 * i], ARGV[2 * i + 1]
  local key = member(at)
  local entry, lease, lock = fetch(at, key)
  if lock and owner ~= ANYBODY and string.sub(lock, 1, 8) ~= owner then
    answers[i] = LOCKED
  else
    drop(KEYS[at], ENTRIES, key)
    drop(KEYS[at + 1], LEASES, key)
    if lease then
      announceLeaseEnd(key)
    end
    if listeners and entry and now ~= '' then
      announceChange(listeners, key, entry, '', now)
    end
    local live = now ~= '' and hasValue(entry) and timeLeft(entry, now) > 0
    answers[i] = live and OVER_LIVE or OVER_NOTHING
  end
end
if near then
  redis.call('SPUBLISH', near, 'all')
end
return answers
