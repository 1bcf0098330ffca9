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

  <artifactId>redcache-redis</artifactId>
  <name>RedCache for Redis</name>
  <description>RedCache on Redis or Valkey, with one refresher for all nodes.</description>

  <properties>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-provider</artifactId>
    </dependency>
    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-remote</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>${lettuce.version}</version>
    </dependency>

    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-provider</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.redcache</groupId>
      <artifactId>redcache-remote</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <contract.backend>io.redcache.redis.RedisBackend</contract.backend>
          </systemPropertyVariables>
          <!-- The contract suites, which the local store passes too. -->
          <dependenciesToScan>
            <dependency>io.redcache:redcache-provider:test-jar</dependency>
          </dependenciesToScan>
          <includes>
            <include>io/redcache/contract/**/*Test</include>
            <include>io/redcache/redis/**/*Test</include>
          </includes>
        </configuration>
        <executions>
          <!-- -Dredis.cluster runs all the suites above on a cluster. -->
          <execution>
            <id>store-contract-on-a-cluster</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>cluster</reportNameSuffix>
              <includes combine.self="override">
                <include>io/redcache/contract/store/*Test</include>
              </includes>
              <systemPropertyVariables>
                <redis.cluster>true</redis.cluster>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <manifestEntries>
                  <Automatic-Module-Name>io.redcache.redis</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
          <!-- Starts servers for the TCK and the Spring tests too. -->
          <execution>
            <id>test-servers</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/redcache/redis/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
