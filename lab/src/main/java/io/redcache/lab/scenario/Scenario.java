package io.redcache.lab.scenario;

/** The scenarios, by name. */
enum Scenario {
  SLOW_PAGE,
  FAST_LOAD,
  LOAD_TIME_JUMP,
  BACKGROUND_REFRESH,
  OUTAGE,
  COLD_KEY,
  MANY_KEYS;

  Verdict run(long seed) {
    return switch (this) {
      case SLOW_PAGE -> AdaptiveScenarios.slowPage(seed);
      case FAST_LOAD -> AdaptiveScenarios.fastLoad(seed);
      case LOAD_TIME_JUMP -> AdaptiveScenarios.loadTimeJump(seed);
      case BACKGROUND_REFRESH -> BackendScenarios.backgroundRefresh(seed);
      case OUTAGE -> BackendScenarios.outage(seed);
      case COLD_KEY -> ColdKey.run();
      case MANY_KEYS -> BackendScenarios.manyKeys(seed);
    };
  }
}
