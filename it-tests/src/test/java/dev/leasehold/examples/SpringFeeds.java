package dev.leasehold.examples;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentStatus;
import dev.leasehold.agent.Worker;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application with an agent. Run it with {@code --feeds.zookeeper=HOST:PORT}. */
@SpringBootApplication
public class SpringFeeds {
    public static void main(String[] args) {
        SpringApplication.run(SpringFeeds.class, args);
    }

    @Bean
    Worker poller() {
        return new FeedPoller();
    }

    @Bean
    Agent agent(@Value("${feeds.zookeeper}") String zooKeeper, Worker poller) {
        return Agent.builder()
                .connect(zooKeeper)
                .group("feeds")
                .initialPartitions(8)
                .worker(poller)
                .build();
    }

    @Bean
    SmartLifecycle agentLifecycle(Agent agent) {
        return new SmartLifecycle() {
            @Override
            public void start() {
                agent.start();
            }

            @Override
            public void stop() {
                agent.close();
            }

            @Override
            public boolean isRunning() {
                AgentStatus.State state = agent.status().state();
                return state != AgentStatus.State.NEW && state != AgentStatus.State.CLOSED;
            }

            @Override
            public boolean isPauseable() {
                return false; // A closed agent cannot start again.
            }
        };
    }

    @Bean
    HealthIndicator leasehold(Agent agent) {
        return () -> {
            AgentStatus status = agent.status();
            return (status.isHealthy() ? Health.up() : Health.down())
                    .withDetail("reason", status.reason())
                    .build();
        };
    }
}
