package dev.leasehold.agent;

import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an agent's latest problem, and logs problems at a bounded rate, since a fault tends to hit every partition. */
final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int LINES_PER_PERIOD = 5;
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final String agentId;
    private final Executor log;
    private volatile @Nullable String latest;
    private long periodEnd;
    private int count;
    private long total;

    /** Lines are written on {@code log}, so that a blocked appender cannot delay a renewal. */
    Problems(String agentId, Executor log) {
        this.agentId = agentId;
        this.log = log;
    }

    Optional<String> latest() {
        return Optional.ofNullable(latest);
    }

    synchronized long total() {
        return total;
    }

    void report(String text, @Nullable Throwable error) {
        latest = error == null ? text : text + ": " + error;
        int number = count();
        if (number <= LINES_PER_PERIOD) {
            String more = number == LINES_PER_PERIOD ? " (further problems are not logged for up to 10 s)" : "";
            log.execute(() -> LOG.warn("Agent {}: {}{}", agentId, text, more, error));
        }
    }

    /** Logs something that is no problem. */
    void note(String text) {
        if (LOG.isInfoEnabled()) {
            log.execute(() -> LOG.info("Agent {}: {}", agentId, text));
        }
    }

    private synchronized int count() {
        long now = MonotonicClock.now();
        if (now >= periodEnd) {
            periodEnd = now + PERIOD_NANOS;
            count = 0;
        }
        total++;
        return ++count;
    }
}
