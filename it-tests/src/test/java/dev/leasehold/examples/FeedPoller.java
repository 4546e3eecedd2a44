package dev.leasehold.examples;

import dev.leasehold.agent.Lease;
import dev.leasehold.agent.Worker;
import java.time.Duration;

/** The work of the Dropwizard and the Spring Boot example: it counts its polls of each feed. */
public final class FeedPoller implements Worker {
    @Override
    public void work(Lease lease) throws InterruptedException {
        long polls = lease.lastCheckpoint().map(Long::parseLong).orElse(0L);
        while (lease.keepWorking()) {
            lease.checkpoint(Long.toString(++polls)).join();
            lease.pause(Duration.ofSeconds(1));
        }
    }
}
