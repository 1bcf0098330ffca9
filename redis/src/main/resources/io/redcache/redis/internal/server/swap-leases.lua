-- Swaps leases, as LeaseSwap.accepts describes.
--
-- Arguments of a key: its terms, the time to live, and the new record or '' for none.
-- Terms: kind (1 byte), the entry's token (8), the expected lease's id (8, or nothing).
-- Answers of a key: 1 if it was made, the lease afterwards, and for an election the entry.

local ELECTION, HEARTBEAT = 0, 2
local HELD_BY_LOAD = 1
local answers = {}
for at = 3, #KEYS, 3 do
  local terms, ttl, after = ARGV[at - 1], ARGV[at], ARGV[at + 1]
  local kind, key = string.byte(terms), member(at)
  local entry, lease = fetch(at, key)
  lease = lease and #lease >= 41 and string.sub(lease, 1, 3) == 'RL\1' and lease
  local id = lease and string.sub(lease, 10, 17) or ''
  local made = id == string.sub(terms, 10)
    and (kind ~= ELECTION or tokenOf(entry) == string.sub(terms, 2, 9))
    and (kind ~= HEARTBEAT or not lease or string.byte(lease, 4) == HELD_BY_LOAD)
  if made then
    if after == '' then
      drop(KEYS[at + 1], LEASES, key)
    else
      keep(KEYS[at + 1], LEASES, key, after, tonumber(ttl))
    end
    if lease and kind ~= HEARTBEAT then
      announceLeaseEnd(key)
    end
    lease = after ~= '' and after
  end
  answers[at - 2], answers[at - 1], answers[at] = made and 1 or 0, lease, kind == ELECTION and entry
end
return answers
