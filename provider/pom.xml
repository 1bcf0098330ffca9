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

  <artifactId>redcache-provider</artifactId>
  <name>RedCache provider</name>
  <description>A JCache (JSR-107) provider that elects one caller to refresh a hot entry.</description>

  <dependencies>
    <dependency>
      <groupId>javax.cache</groupId>
      <artifactId>cache-api</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jsr107.ri</groupId>
      <artifactId>cache-ri-impl</artifactId>
      <version>1.1.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <manifestEntries>
                  <Automatic-Module-Name>io.redcache</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
          <!-- The suites that every store must pass, for the modules that add one. -->
          <execution>
            <id>contract-suites</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/redcache/contract/**</include>
                <include>io/redcache/testing/**</include>
                <include>META-INF/services/net.jqwik.*</include>
                <include>junit-platform.properties</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Mutation testing of the refresh and expiry code. -->
    <profile>
      <id>mutation</id>
      <properties>
        <targetClasses>io.redcache.internal.expiry.*,io.redcache.internal.refresh.*</targetClasses>
        <targetTests>io.redcache.contract.refresh.*,io.redcache.contract.features.*,*.ExpiryTest,*.AnyThrowableTest,*.RepeatedPutsTest,io.redcache.internal.expiry.*,io.redcache.internal.refresh.*</targetTests>
      </properties>
      <build>
        <defaultGoal>test-compile org.pitest:pitest-maven:mutationCoverage</defaultGoal>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <!-- It waits in real time. -->
              <excludedTestClasses>
                <param>*.TimeoutTest</param>
              </excludedTestClasses>
              <!-- It would start anew for each test, and none of these uses it. -->
              <classpathDependencyExcludes>
                <param>net.jqwik:jqwik-engine</param>
              </classpathDependencyExcludes>
              <jvmArgs>
                <arg>-Dcontract.narrow=true</arg>
                <arg>-XX:TieredStopAtLevel=1</arg>
                <arg>-XX:+UseSerialGC</arg>
              </jvmArgs>
              <timeoutConstant>2000</timeoutConstant>
              <threads>1</threads>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
