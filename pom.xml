<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.redcache</groupId>
  <artifactId>redcache-parent</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>

  <name>RedCache</name>
  <description>A JCache (JSR-107) provider that ends cache stampedes.</description>
  <inceptionYear>2026</inceptionYear>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
      <distribution>repo</distribution>
    </license>
  </licenses>

  <developers>
    <developer>
      <id>redcache</id>
      <name>The RedCache developers</name>
    </developer>
  </developers>

  <modules>
    <module>provider</module>
    <module>remote</module>
    <module>distributed</module>
    <module>redis</module>
    <module>lincheck</module>
    <module>tck-runner</module>
    <module>tck-runner/shared</module>
    <module>spring</module>
    <module>spring/boot3</module>
    <module>lab</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>

    <!-- A module that is not shipped sets this, and gets no sources or Javadoc jar either. -->
    <maven.install.skip>false</maven.install.skip>

    <!-- The newest releases of these two that still run on JDK 17. -->
    <errorprone.version>2.42.0</errorprone.version>
    <google-java-format.version>1.28.0</google-java-format.version>
    <errorprone.checks>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.checks>

    <caffeine.version>3.3.1</caffeine.version>
    <hazelcast.version>5.7.0</hazelcast.version>
    <lettuce.version>7.8.0.RELEASE</lettuce.version>
    <spring-boot.version>4.2.0</spring-boot.version>
    <!-- JUnit 5, because jqwik runs on the 1.x platform. -->
    <junit.version>5.14.5</junit.version>

    <!-- Tests that kill or freeze processes take minutes. -Dfaults adds them. -->
    <excludedGroups>faults</excludedGroups>

    <!-- The lab's profiles set these. "args" holds the user's options. -->
    <lab.phase>none</lab.phase>
    <lab.jvm/>
    <args/>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.redcache</groupId>
        <artifactId>redcache-provider</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.redcache</groupId>
        <artifactId>redcache-remote</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.redcache</groupId>
        <artifactId>redcache-hazelcast</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.redcache</groupId>
        <artifactId>redcache-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>javax.cache</groupId>
        <artifactId>cache-api</artifactId>
        <version>1.1.1</version>
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- Far enough for a lab profile to run its program, and short of the tests. -->
    <defaultGoal>process-classes</defaultGoal>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <configuration>
          <skipSource>${maven.install.skip}</skipSource>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <skip>${maven.install.skip}</skip>
          <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
          <legacyMode>true</legacyMode>
          <doclint>all</doclint>
          <failOnWarnings>true</failOnWarnings>
          <quiet>true</quiet>
          <notimestamp>true</notimestamp>
          <detectOfflineLinks>false</detectOfflineLinks>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.6</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-site-plugin</artifactId>
          <version>3.22.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <!-- Later releases demand a formatter on JDK 25 that does not run on JDK 17. -->
          <version>3.0.0</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>${google-java-format.version}</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The formatter, the linter and the nullness checker. Any other profile of this file turns them off. -->
    <profile>
      <id>checks</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>-Xlint:cast,deprecation,rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.checks} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.redcache</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.checks} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.redcache</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
    </profile>

    <profile>
      <id>faults</id>
      <activation>
        <property>
          <name>faults</name>
        </property>
      </activation>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>

    <!-- Each of these runs one program of the lab: mvn -q -P demo -Dargs="..." -->
    <profile>
      <id>demo</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.demo.Demo</lab.main>
      </properties>
    </profile>
    <profile>
      <id>conditions</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.conditions.Conditions</lab.main>
      </properties>
    </profile>
    <profile>
      <id>virtual-threads</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.demo.VirtualThreads</lab.main>
      </properties>
    </profile>
    <profile>
      <id>scenarios</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.scenario.Scenarios</lab.main>
      </properties>
    </profile>
    <profile>
      <id>bench</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.bench.Bench</lab.main>
        <lab.jvm>-Xmx3g -XX:+UseSerialGC -XX:MarkSweepDeadRatio=0</lab.jvm>
      </properties>
    </profile>
    <profile>
      <id>soak</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.soak.Soak</lab.main>
        <lab.jvm>-Xmx64m -XX:+UseSerialGC -XX:MarkSweepDeadRatio=0 -XX:+ExitOnOutOfMemoryError</lab.jvm>
      </properties>
    </profile>
    <profile>
      <id>shop</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.shop.Shop</lab.main>
        <!-- The optimizing compiler would take processors from the first case, and slow its responses. -->
        <lab.jvm>-XX:TieredStopAtLevel=1 -Dslf4j.internal.verbosity=ERROR</lab.jvm>
      </properties>
    </profile>
    <profile>
      <id>redis-bench</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.redis.RedisBench</lab.main>
      </properties>
    </profile>
    <profile>
      <id>cluster</id>
      <properties>
        <lab.phase>process-classes</lab.phase>
        <lab.main>io.redcache.lab.cluster.Cluster</lab.main>
      </properties>
    </profile>
  </profiles>
</project>
