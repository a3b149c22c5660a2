<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.podium</groupId>
    <artifactId>podium</artifactId>
    <version>3.0.0</version>
  </parent>

  <artifactId>podium-server</artifactId>
  <description>The HTTP API and the live page.</description>

  <properties>
    <!-- Its tests run beside the job's, which take far longer. -->
    <forkCount>1</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>7.3.0</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>1.18.0</version>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-local</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-local</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-reader</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.64.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>1.5.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j2-impl</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each fork has a browser, and several would starve the job's tests, which run meanwhile. -->
          <forkCount>1</forkCount>
          <environmentVariables>
            <!-- The browser tests drive a browser on PATH. -->
            <PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD>1</PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
