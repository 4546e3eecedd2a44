package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Profile;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What an agent is, for its whole life.
 *
 * @param headerVersion the version at which the group was found ready; a join fails once it has changed
 * @param nonce random, and different for each agent
 */
public record AgentConfig(
        Profile profile, String address, Duration lease, Duration handoffTimeout, int headerVersion, long nonce) {

    long leaseNanos() {
        return TimeUnit.MILLISECONDS.toNanos(lease.toMillis());
    }

    /** How long a renewal is good for. Others wait the whole lease duration; the margin covers unequal clock rates. */
    long validityNanos() {
        return leaseNanos() - leaseNanos() / 20;
    }

    long renewalIntervalNanos() {
        return leaseNanos() / 4;
    }

    /** How long a server may be silent before the agent tries another, in time to save its leases. */
    long patienceNanos() {
        return leaseNanos() / 3;
    }
}
