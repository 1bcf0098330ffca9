-- Deletes entries with their leases, unless another thread has locked them.
--
-- Arguments of a key: the caller's own lock, and now if listeners are to hear of it, or else ''.
-- Answer of a key: a status.

local ANYBODY = '\0\0\0\0\0\0\0\2'

for i = 1, #keys do
  local entry, owner, now = entries[i], ARGV[2 * i], ARGV[2 * i + 1]
  if locks[i] and owner ~= ANYBODY and isLockedAgainst(locks[i], owner) then
    answers[i] = LOCKED
  else
    delete(i)
    if leases[i] then
      endLease(i)
    end
    if listeners and entry and now ~= '' then
      announce(i, '', now)
    end
    answers[i] = now == '' and OVER_NOTHING or judge(entry, flagsOf(entry), decode('>i4I4', now))
  end
end
if near then
  call('SPUBLISH', near, 'all')
end
return answers
