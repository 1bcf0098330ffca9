-- Swaps the headers of envelopes, as Retiming describes.
--
-- Arguments of a key: the expected header, the new one, and the time to live.
-- Answer of a key: a status, or the entry that has another header.

for i = 1, #keys do
  local entry, expected, header, ttl = entries[i], ARGV[3 * i - 1], ARGV[3 * i], ARGV[3 * i + 1]
  if locks[i] and isLockedAgainst(locks[i], ZERO) then
    answers[i] = LOCKED
  elseif not entry or sub(entry, 1, HEADER) ~= expected then
    answers[i] = entry or REFUSED
  else
    local retimed = header .. sub(entry, HEADER + 1)
    store(i, retimed, ttl)
    if listeners then
      -- The same token tells them that only the deadline has moved.
      announce(i, retimed, ZERO)
    end
    answers[i] = OVER_LIVE
  end
end
return answers
