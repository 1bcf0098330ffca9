-- Swaps leases, as LeaseSwap.accepts describes. A stored lease is a deadline and a record.
--
-- Arguments of a key: its terms, the time to live, and the new record or '' for none.
-- Terms: kind (1 byte), the entry's token (8), the expected lease's id (8, or nothing).
-- Answers of a key: 1 if it was made, the stored lease afterwards, and for an election the entry.

local ELECTION, HEARTBEAT = 0, 2
local HELD_BY_LOAD = 1
local NEVER = 2 ^ 53

for i = 1, #keys do
  local terms, ttl, after = ARGV[3 * i - 1], ARGV[3 * i], ARGV[3 * i + 1]
  local kind, lease = byte(terms), leases[i]
  lease = lease and #lease >= 49 and sub(lease, 9, 11) == 'RL\1' and lease or false
  local made = (lease and sub(lease, 18, 25) or '') == sub(terms, 10)
    and (kind ~= ELECTION or tokenOf(entries[i]) == sub(terms, 2, 9))
    and (kind ~= HEARTBEAT or not lease or byte(lease, 12) == HELD_BY_LOAD)
  if made then
    if lease and (after == '' or kind ~= HEARTBEAT) then
      endLease(i)
    end
    lease = after ~= '' and struct.pack('>I8', ttl == '0' and NEVER or millis + ttl) .. after
    if lease then
      call('HSET', LEASES, keys[i], lease)
    end
  end
  answers[3 * i - 2], answers[3 * i - 1] = made and 1 or 0, lease
  answers[3 * i] = kind == ELECTION and entries[i]
end
return answers
