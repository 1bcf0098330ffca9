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

  <artifactId>redcache-hazelcast</artifactId>
  <name>RedCache for Hazelcast</name>
  <description>RedCache on a Hazelcast cluster, with one refresher for all nodes.</description>

  <properties>
    <!-- The tests wait for other threads far more than they compute, so more compiling is wasted. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
    <contract.suites>store</contract.suites>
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
      <groupId>com.hazelcast</groupId>
      <artifactId>hazelcast</artifactId>
      <version>${hazelcast.version}</version>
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
      <groupId>com.bucket4j</groupId>
      <artifactId>bucket4j_jdk17-jcache</artifactId>
      <version>8.21.0</version>
      <scope>test</scope>
    </dependency>
    <!-- For their key classes. -->
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>7.4.17.Final</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <contract.backend>io.redcache.hazelcast.testing.HazelcastBackend</contract.backend>
            <hazelcast.logging.type>none</hazelcast.logging.type>
          </systemPropertyVariables>
          <!-- The contract suites, which the local store passes too. -->
          <dependenciesToScan>
            <dependency>io.redcache:redcache-provider:test-jar</dependency>
          </dependenciesToScan>
          <includes>
            <include>io/redcache/contract/**/*Test</include>
            <include>io/redcache/hazelcast/**/*Test</include>
          </includes>
        </configuration>
        <!-- The store's contract on both kinds of client. contract.suites=** runs every suite. -->
        <executions>
          <execution>
            <id>client</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>client</reportNameSuffix>
              <systemPropertyVariables>
                <contract.topology>client</contract.topology>
              </systemPropertyVariables>
              <includes combine.self="override">
                <include>io/redcache/contract/${contract.suites}/*Test</include>
              </includes>
            </configuration>
          </execution>
          <execution>
            <id>stock</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>stock</reportNameSuffix>
              <systemPropertyVariables>
                <contract.topology>stock</contract.topology>
              </systemPropertyVariables>
              <includes combine.self="override">
                <include>io/redcache/contract/${contract.suites}/*Test</include>
              </includes>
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
                  <Automatic-Module-Name>io.redcache.hazelcast</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
          <!-- Starts members for the TCK too. -->
          <execution>
            <id>test-clusters</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/redcache/hazelcast/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
