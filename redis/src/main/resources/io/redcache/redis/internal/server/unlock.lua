-- Frees a lock, or reserves it for the caller that waits.
-- KEYS: the locks. ARGV: the encoded key, the owner, and how long a reservation lasts.

local lock = redis.call('HGET', KEYS[1], ARGV[1])
if lock and string.sub(lock, 9, 16) == ARGV[2] then
  redis.call('HDEL', KEYS[1], ARGV[1])
  if #lock > 16 then
    local reserved = struct.pack('>I8', millis + ARGV[3]) .. string.sub(lock, 17)
    redis.call('HSET', KEYS[1], ARGV[1], reserved)
  end
end
return 0
