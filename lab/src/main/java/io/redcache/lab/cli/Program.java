package io.redcache.lab.cli;

import java.util.Locale;
import java.util.function.Function;

/** A command of the lab whose options have been read. */
@FunctionalInterface
public interface Program {
  /** Does the work, and says whether it passed. */
  boolean run() throws Exception;

  /**
   * Runs a program and ends the JVM: with 0 if it passed, 1 if not, and 2 for bad usage.
   *
   * @param args the command line
   * @param parser reads every option, and starts nothing
   */
  static void launch(String[] args, Function<Options, Program> parser) throws Exception {
    // Tables must read the same wherever they are pasted from.
    Locale.setDefault(Locale.ROOT);
    // A peer on the class path logs through SLF4J, which would warn of having no logger.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    try {
      Options options = new Options(args);
      Program program = parser.apply(options);
      if (options.helpWanted()) {
        System.out.println(options.help());
        return;
      }
      options.refuseUnknown();
      System.exit(program.run() ? 0 : 1);
    } catch (UsageException e) {
      System.err.printf("%n%s%n%n", e.getMessage());
      System.exit(2);
    }
  }
}
