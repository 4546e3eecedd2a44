<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.leasehold</groupId>
    <artifactId>leasehold</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>coordinator-core</artifactId>
  <description>The model, planner, strategies and the agent's state machine. No I/O, threads or clocks.</description>

  <properties>
    <module.name>dev.leasehold.core</module.name>
    <!-- The simulator runs long enough for the optimising compiler. -->
    <argLine>-XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
