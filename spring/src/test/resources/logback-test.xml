<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>ERROR</level>
    </filter>
    <encoder>
      <pattern>%level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <!-- Several tests expect start-up to fail, and assert on the exception. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <!-- A test reads these warnings. -->
  <logger name="io.redcache" level="WARN"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
