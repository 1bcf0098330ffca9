-- Reads entries or leases. KEYS: an index, then the names. ARGV: their encoded keys.

local found = redis.call('MGET', unpack(KEYS, 2))
local listed = redis.call('ZMSCORE', KEYS[1], unpack(ARGV))
for i = 1, #found do
  found[i] = listed[i] and found[i]
end
return found
