package dev.leasehold.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseListener;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The work of an agent under test. It asks each lease whether it is valid, again and again, stores checkpoints, and
 * writes what it saw to a journal for the {@link Checker}. Lines are unbuffered, so they survive kill -9.
 */
final class Witness implements LeaseListener, AutoCloseable {
    private static final long LOOK_MILLIS = 5;
    private static final int LOOKS_PER_CHECKPOINT = 40;
    /** An ended lease is still asked for a while, in case it revives. */
    private static final int LOOKS_AFTER_END = 1_000;

    private static final class Held {
        final Lease lease;
        final long serial;
        int looksSinceValid;

        Held(Lease lease, long serial) {
            this.lease = lease;
            this.serial = serial;
        }
    }

    private final OutputStream journal;
    private final Queue<Held> leases = new ConcurrentLinkedQueue<>();
    private final AtomicLong serials = new AtomicLong();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private long looks;

    @SuppressWarnings("FutureReturnValueIgnored") // A witness that fails falls silent, which fails the run.
    Witness(Path journal) {
        try {
            this.journal = new FileOutputStream(journal.toFile(), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        timer.scheduleWithFixedDelay(this::look, 0, LOOK_MILLIS, MILLISECONDS);
    }

    @Override
    public void onAcquired(Lease lease) {
        Held held = new Held(lease, serials.incrementAndGet());
        write("acquired " + held.serial + " " + lease.partition() + " " + lease.fencingToken() + " "
                + lease.lastCheckpoint().orElse(Checker.NO_POSITION) + "\n" + sighting(held));
        leases.add(held);
    }

    /** A last position that nobody waits for, so that it races with the handoff. */
    @Override
    public void onReleasing(Lease lease) {
        leases.stream().filter(held -> held.lease.equals(lease)).forEach(this::checkpoint);
    }

    private void look() {
        StringBuilder lines = new StringBuilder();
        boolean checkpointsDue = ++looks % LOOKS_PER_CHECKPOINT == 0;
        for (Held held : leases) {
            String sighting = sighting(held);
            lines.append(sighting);
            held.looksSinceValid = sighting.isEmpty() ? held.looksSinceValid + 1 : 0;
            if (checkpointsDue) {
                // Also on an ended lease, as careless work would.
                checkpoint(held);
            }
        }
        leases.removeIf(held -> held.looksSinceValid > LOOKS_AFTER_END);
        if (!lines.isEmpty()) {
            write(lines.toString());
        }
    }

    /** The lease was valid at some instant between the two readings, however long the process was frozen. */
    private static String sighting(Held held) {
        long before = System.nanoTime();
        return held.lease.isValid() ? "valid " + held.serial + " " + before + " " + System.nanoTime() + "\n" : "";
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A checkpoint that fails promises nothing.
    private synchronized void checkpoint(Held held) {
        long step = serials.incrementAndGet();
        long sentAt = System.nanoTime();
        held.lease
                .checkpoint(held.lease.fencingToken() + ":" + step)
                .thenRun(() -> write("stored " + held.serial + " " + step + " " + sentAt + "\n"));
    }

    private synchronized void write(String lines) {
        try {
            journal.write(lines.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        timer.shutdownNow();
        journal.close();
    }
}
