package io.redcache.lab.scenario;

import io.redcache.lab.cli.Table;
import java.util.function.Supplier;

/**
 * A scenario's result.
 *
 * @param situation what was run
 * @param table runs fixed {@code RED} and {@code OFF}, and sets the candidate beside them
 * @param target what the candidate must do
 * @param met whether it did
 */
record Verdict(String situation, Supplier<Table> table, String target, boolean met) {
  @Override
  public String toString() {
    return "%s%n%n%s%nTarget: %s.%n".formatted(situation, table.get(), target);
  }
}
