<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.redcache</groupId>
    <artifactId>redcache-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <!-- Lincheck rewrites classes, the JDK's too, so it needs a JVM of its own. As a module, it also runs beside the
       other modules' tests and not before them. -->
  <artifactId>redcache-lincheck</artifactId>
  <name>RedCache Lincheck tests</name>
  <description>Explores the interleavings of the provider's operations.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- Optimizing rewritten classes would be wasted, and Lincheck's threads spin less if they see one processor. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:ActiveProcessorCount=1 -Xshare:off -XX:+EnableDynamicAgentLoading</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-provider</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-provider</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoTests>true</failIfNoTests>
          <systemPropertyVariables>
            <lincheck.logLevel>ERROR</lincheck.logLevel>
            <junit.jupiter.execution.timeout.default>60m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
