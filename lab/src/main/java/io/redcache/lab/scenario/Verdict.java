package io.redcache.lab.scenario;

import io.redcache.lab.cli.Table;

/**
 * A scenario's result.
 *
 * @param situation what was run
 * @param table the candidate beside fixed {@code RED} and {@code OFF}
 * @param target what the candidate must do
 * @param met whether it did
 */
record Verdict(String situation, Table table, String target, boolean met) {
  @Override
  public String toString() {
    return "%s%n%n%s%nTarget: %s: **%s**%n".formatted(situation, table, target, Table.verdict(met));
  }
}
