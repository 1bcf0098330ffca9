-- The start of each script that changes entries or leases. It fetches what their keys hold.
--
-- KEYS: a bucket's index, its leases and its locks, and then the name of each entry.
-- ARGV: what the bucket's channels start with, and then the same number of arguments for each key.
-- Lua's numbers are doubles, so tokens stay strings and instants are split in halves.

local call, sub, byte, decode = redis.call, string.sub, string.byte, struct.unpack
local INDEX, LEASES, LOCKS, CHANNELS = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local OVER_NOTHING, OVER_LIVE, OVER_EXPIRED, REFUSED, LOCKED = 0, 1, 2, 3, 4
local ZERO, HEADER = '\0\0\0\0\0\0\0\0', 88

-- The encoded keys follow 'e:', which is three letters shorter than 'index'.
local keys = {}
for i = 4, #KEYS do
  keys[i - 3] = sub(KEYS[i], #INDEX - 2)
end

-- An entry counts only while the index lists it.
local entries, listed
if #keys == 1 then
  entries, listed = {call('GET', KEYS[4])}, {call('ZSCORE', INDEX, keys[1])}
else
  entries, listed = call('MGET', unpack(KEYS, 4)), call('ZMSCORE', INDEX, unpack(keys))
end
for i = 1, #keys do
  entries[i] = listed[i] and entries[i]
end

local none = {}
local leases, locks = none, none
if call('EXISTS', LEASES, LOCKS) > 0 then
  leases, locks = call('HMGET', LEASES, unpack(keys)), call('HMGET', LOCKS, unpack(keys))
end

-- The channels of near caches and of listeners, each false if nobody is subscribed.
-- An error undoes no write, so the permission is checked before any.
local counts = call('PUBSUB', 'SHARDNUMSUB', CHANNELS .. 'keys', CHANNELS .. 'changes')
local near, listeners = counts[2] > 0 and counts[1], counts[4] > 0 and counts[3]
if (near or listeners) and not redis.acl_check_cmd('SPUBLISH', near or listeners, '') then
  return redis.error_reply('NOPERM to publish on the channels of this cache')
end

local function isLockedAgainst(lock, owner)
  return decode('>I8', lock) > millis and sub(lock, 9, 16) ~= owner
end

-- SET comes first, because only a script's first write is refused for lack of memory.
local function store(i, envelope, ttl)
  local minute = math.huge
  if ttl == '0' then
    call('SET', KEYS[i + 3], envelope)
  else
    -- An entry must outlast a pause of the node with listeners, which reports its expiry.
    ttl = listeners and ttl + 60000 or ttl
    call('SET', KEYS[i + 3], envelope, 'PX', ttl)
    minute = math.ceil((millis + ttl) / 60000)
  end
  -- Whole minutes leave the index alone when a key is written again soon.
  if not listed[i] or tonumber(listed[i]) ~= minute then
    call('ZADD', INDEX, minute, keys[i])
  end
end

local function delete(i)
  call('UNLINK', KEYS[i + 3])
  call('ZREM', INDEX, keys[i])
end

-- The message is only a hint to those who wait, so its failure does not matter.
local function endLease(i)
  call('HDEL', LEASES, keys[i])
  redis.pcall('SPUBLISH', CHANNELS .. 'leases', keys[i])
end

local function announce(i, after, now)
  local key, before = keys[i], entries[i] or ''
  call('SPUBLISH', listeners, now .. struct.pack('>I4I4', #key, #before) .. key .. before .. after)
end

-- The flags of an envelope of this version, and for anything else false.
local function flagsOf(entry)
  if not entry or #entry < HEADER then
    return false
  end
  local r, c, version, flags = byte(entry, 1, 4)
  return r == 82 and c == 67 and version == 1 and flags
end

local function tokenOf(entry)
  return flagsOf(entry) and sub(entry, 5, 12) or ZERO
end

-- What a write at an instant replaces, and whether the window has opened. The signs are exact.
local function judge(entry, flags, nowHigh, nowLow)
  if not flags or flags % 2 == 0 then
    return OVER_NOTHING
  end
  local start, startLow, length, lengthLow, window, windowLow = decode('>i4I4i4I4i4I4', entry, 29)
  local high, low = start + length - nowHigh, startLow + lengthLow - nowLow
  return high * 2 ^ 32 + low > 0 and OVER_LIVE or OVER_EXPIRED,
    (high - window) * 2 ^ 32 + (low - windowLow) <= 0
end

local answers = {}
