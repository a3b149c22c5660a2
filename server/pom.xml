<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.podium</groupId>
    <artifactId>podium</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>podium-server</artifactId>
  <description>The HTTP API and the live page.</description>

  <dependencies>
    <dependency>
      <groupId>dev.podium</groupId>
      <artifactId>podium-core</artifactId>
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
  </dependencies>
</project>
