-- Frees a lock, or reserves it for the caller that waits.
-- KEYS: the lock. ARGV: its owner, and how long a reservation lasts.

local lock = redis.call('GET', KEYS[1])
if lock and string.sub(lock, 1, 8) == ARGV[1] then
  redis.call('DEL', KEYS[1])
  if #lock > 8 then
    redis.call('SET', KEYS[1], string.sub(lock, 9), 'PX', ARGV[2])
  end
end
return 0
