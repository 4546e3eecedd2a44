package dev.leasehold.service.rest;

import dev.leasehold.service.view.View;
import jakarta.ws.rs.WebApplicationException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Bounds the requests that stay open, each of which holds a thread, and wakes them when the view changes. */
public final class Streams {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final View view;
    private final int limit;
    private final Semaphore places;

    /** One look at the view. */
    interface Step {
        /** Returns whether to go on. */
        boolean take() throws IOException;
    }

    public Streams(View view, int limit) {
        this.view = view;
        this.limit = limit;
        places = new Semaphore(limit);
    }

    public int open() {
        return limit - places.availablePermits();
    }

    /** Takes the step at once, after each change and at least once a second, until it declines or the service stops. */
    void follow(Step step) throws IOException {
        if (!places.tryAcquire()) {
            throw new WebApplicationException(
                    "all " + limit + " streams are in use; try again later, or raise maxStreams", 429);
        }
        try {
            long seen = view.awaitChange(-1, Duration.ZERO);
            while (!view.isClosed() && step.take()) {
                seen = view.awaitChange(seen, HEARTBEAT);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            places.release();
        }
    }
}
