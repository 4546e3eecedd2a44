package dev.leasehold.examples;

import com.codahale.metrics.health.HealthCheck;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentStatus;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.Managed;
import jakarta.validation.constraints.NotEmpty;

/** A Dropwizard application with an agent. Run it with {@code server CONFIG.yml}. */
public class DropwizardFeeds extends Application<DropwizardFeeds.Settings> {
    public static class Settings extends Configuration {
        @NotEmpty
        public String zooKeeper;
    }

    public static void main(String[] args) throws Exception {
        new DropwizardFeeds().run(args);
    }

    @Override
    public void run(Settings settings, Environment environment) {
        Agent agent = Agent.builder()
                .connect(settings.zooKeeper)
                .group("feeds")
                .initialPartitions(8)
                .worker(new FeedPoller())
                .build();
        environment.lifecycle().manage(new Managed() {
            @Override
            public void start() {
                agent.start();
            }

            @Override
            public void stop() {
                agent.close();
            }
        });
        environment.healthChecks().register("leasehold", new HealthCheck() {
            @Override
            protected Result check() {
                AgentStatus status = agent.status();
                return status.isHealthy() ? Result.healthy() : Result.unhealthy(status.reason());
            }
        });
    }
}
