-- KEYS: the locks. ARGV: the encoded key, the owner, and the lock's time to live.

local lock = redis.call('HGET', KEYS[1], ARGV[1])
if lock and string.sub(lock, 9, 16) == ARGV[2] then
  redis.call('HSET', KEYS[1], ARGV[1], struct.pack('>I8', millis + ARGV[3]) .. string.sub(lock, 9))
end
return 0
