-- Takes what Redis has evicted off the index, and answers how many that were.
-- KEYS: the index, then the names. ARGV: their encoded keys.

local count = 0
for i, key in ipairs(ARGV) do
  if redis.call('EXISTS', KEYS[i + 1]) == 0 then
    count = count + redis.call('ZREM', KEYS[1], key)
  end
end
return count
