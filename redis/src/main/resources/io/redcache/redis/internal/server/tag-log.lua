-- Reads the end of a tag log, perhaps after appending to it.
--
-- KEYS: the log, a list. Each element is an epoch (8 bytes), a sequence (8) and a mark, except
-- that the one with sequence 0 has no mark. One key holds it all, so it is lost whole or not at all.
-- ARGV: the caller's epoch and sequence, an epoch for a new log, the length, and a mark or ''.
-- Answers the last element, and then those that the caller has not seen.

local log, known, seen, length, mark = KEYS[1], ARGV[1], tonumber(ARGV[2]), ARGV[4], ARGV[5]
local last = redis.call('LINDEX', log, -1)
local epoch, sequence
if last then
  epoch, sequence = struct.unpack('>c8I8', last)
end
-- A caller that has seen more than there is shows that a failover lost marks.
if not last or (epoch == known and seen > sequence) then
  epoch, sequence = ARGV[3], 0
  last = struct.pack('>c8I8', epoch, 0)
  redis.call('RPUSH', log, last)
  redis.call('LTRIM', log, -1, -1)
end
if mark ~= '' then
  sequence = sequence + 1
  last = struct.pack('>c8I8', epoch, sequence) .. mark
  redis.call('RPUSH', log, last)
  redis.call('LTRIM', log, -length, -1)
end
local unseen = epoch == known and sequence - seen or sequence
local answers = unseen > 0 and redis.call('LRANGE', log, -unseen, -1) or {}
table.insert(answers, 1, last)
return answers
