package io.redcache.spring;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Records all that RedCache logs, from when Boot has set up logging for an application. */
final class Log extends AppenderBase<ILoggingEvent>
    implements ApplicationContextInitializer<ConfigurableApplicationContext>, AutoCloseable {
  private final Logger logger = (Logger) LoggerFactory.getLogger("io.redcache");
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private Level usualLevel;

  @Override
  public void initialize(ConfigurableApplicationContext application) {
    usualLevel = logger.getLevel();
    logger.setLevel(Level.TRACE);
    start();
    logger.addAppender(this);
  }

  List<String> lines() {
    return lines;
  }

  @Override
  protected void append(ILoggingEvent event) {
    lines.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  @Override
  public void close() {
    logger.detachAppender(this);
    logger.setLevel(usualLevel);
  }
}
