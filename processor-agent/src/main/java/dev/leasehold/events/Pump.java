package dev.leasehold.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that reads from the source, for every partition that has room. */
final class Pump implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pump.class);
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    private final Source source;
    private final Map<Integer, PartitionWork> works;
    private final Prefetch prefetch;
    private final int batchSize;
    private final Semaphore wakes = new Semaphore(0);
    private volatile @Nullable Reader reader;
    private volatile @Nullable String error;
    private volatile boolean closed;
    private @Nullable Thread thread;

    Pump(Source source, Map<Integer, PartitionWork> works, Prefetch prefetch, int batchSize) {
        this.source = source;
        this.works = works;
        this.prefetch = prefetch;
        this.batchSize = batchSize;
    }

    void start(ThreadFactory threads, BiFunction<Integer, Bounds, Position> starts) {
        thread = threads.newThread(() -> run(starts));
        thread.start();
    }

    /** Why reading fails, while it does. */
    @Nullable
    String error() {
        return error;
    }

    synchronized void wake() {
        wakes.release();
        Reader current = reader;
        if (current != null) {
            current.wake();
        }
    }

    private void run(BiFunction<Integer, Bounds, Position> starts) {
        long pauseMillis = FIRST_PAUSE.toMillis();
        try {
            while (!closed) {
                try {
                    wakes.drainPermits();
                    place(starts);
                    read();
                    if (error != null) {
                        LOG.info("Reading stream {} again", source.stream());
                        error = null;
                    }
                    pauseMillis = FIRST_PAUSE.toMillis();
                } catch (RuntimeException | Error failure) {
                    if (error == null && !closed) {
                        LOG.warn(
                                "Cannot read stream {}, and will keep trying: {}",
                                source.stream(),
                                describe(failure),
                                failure instanceof SourceException ? null : failure);
                    }
                    error = describe(failure);
                    closeReader();
                    Thread.sleep(pauseMillis);
                    pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE.toMillis());
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("The reader of stream {} was interrupted", source.stream());
        } finally {
            closeReader();
        }
    }

    static String describe(Throwable failure) {
        return failure instanceof SourceException ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    /** Finds the start of all partitions without a checkpoint in one request. */
    private void place(BiFunction<Integer, Bounds, Position> starts) {
        Map<Integer, PartitionWork> unplaced = new HashMap<>(Maps.filterValues(works, PartitionWork::isUnplaced));
        if (!unplaced.isEmpty()) {
            source.bounds(unplaced.keySet())
                    .forEach((partition, bounds) ->
                            requireNonNull(unplaced.get(partition)).placeAt(starts.apply(partition, bounds)));
        }
    }

    private void read() throws InterruptedException {
        Reader current = reader;
        if (current == null) {
            current = source.openReader();
            reader = current;
        }
        Map<Integer, Position> from = new HashMap<>();
        if (!prefetch.isFull()) {
            works.forEach((partition, work) -> {
                Position wanted = work.inbox.wanted();
                if (wanted != null) {
                    from.put(partition, wanted);
                }
            });
        }
        if (from.isEmpty()) {
            var unused = wakes.tryAcquire(WAIT.toMillis(), TimeUnit.MILLISECONDS);
            return;
        }
        for (Fetch fetch : current.read(from, batchSize, prefetch.readBytes(), WAIT)) {
            PartitionWork work = works.get(fetch.partition());
            if (work != null) {
                work.offer(requireNonNull(from.get(fetch.partition())), fetch);
            }
        }
    }

    private void closeReader() {
        Reader current;
        synchronized (this) {
            current = reader;
            reader = null;
        }
        try {
            if (current != null) {
                current.close();
            }
        } catch (RuntimeException e) {
            LOG.debug("Could not close the reader of stream {}", source.stream(), e);
        }
    }

    /** Waits only briefly: a read from an unreachable source cannot be cut short, and ends by itself. */
    @Override
    public void close() {
        closed = true;
        wake();
        if (thread != null) {
            Uninterruptibles.joinUninterruptibly(thread, Duration.ofMillis(200));
            thread.interrupt();
        }
    }
}
