package io.redcache.tck;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Fails a run that left tests out, which would otherwise look as green as a whole one. */
public final class WholeKit implements LauncherSessionListener, TestExecutionListener {
  /** The system property that a run sets, after saying so, if it has no server to run on. */
  public static final String SKIPPED = "tck.skipped";

  private static final int TESTS_IN_KIT = 479;

  private final AtomicInteger ran = new AtomicInteger();

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    session.getLauncher().registerTestExecutionListeners(this);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() && result.getStatus() != TestExecutionResult.Status.ABORTED) {
      ran.incrementAndGet();
    }
  }

  @Override
  public void launcherSessionClosed(LauncherSession session) {
    if (ran.get() < TESTS_IN_KIT && !Boolean.getBoolean(SKIPPED)) {
      throw new IllegalStateException(
          "Only " + ran + " of the TCK's " + TESTS_IN_KIT + " tests ran");
    }
  }
}
