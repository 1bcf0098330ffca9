-- KEYS: a lock. ARGV: its owner, and its time to live.

local lock = redis.call('GET', KEYS[1])
if lock and string.sub(lock, 1, 8) == ARGV[1] then
  redis.call('PEXPIRE', KEYS[1], ARGV[2])
end
return 0
