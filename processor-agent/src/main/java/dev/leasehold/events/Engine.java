package dev.leasehold.events;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseListener;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns leases into event processing, with one reading thread, one monitor, one timer and a pool for handlers. */
final class Engine implements LeaseListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    final Source source;
    final String group;
    final Options options;
    final Prefetch prefetch;
    final StreamBinding binding;
    final Map<Integer, PartitionWork> works = new ConcurrentHashMap<>();

    /** Handed over since the processor began to close. */
    final Queue<PartitionWork> released = new ConcurrentLinkedQueue<>();

    private final Function<PartitionContext, Sink> sinks;
    private final Pump pump;
    private final ThreadPoolExecutor handlers;
    private final ScheduledThreadPoolExecutor timer;

    /** Has a thread only during a resize, and queues one run at most: that one sees all that has finished. */
    private final ThreadPoolExecutor retirer;

    private @Nullable Monitor monitor;
    private volatile boolean leaving;

    Engine(
            Source source,
            String group,
            StreamBinding binding,
            Options options,
            Function<PartitionContext, Sink> sinks) {
        this.binding = binding;
        this.source = source;
        this.group = group;
        this.options = options;
        this.sinks = sinks;
        this.prefetch = new Prefetch(options.prefetchBytes(), works::size, this::wakePump);
        this.pump = new Pump(source, works, prefetch, options.batchSize());
        var dropOnceClosed = new ThreadPoolExecutor.DiscardPolicy();
        this.handlers = new ThreadPoolExecutor(
                options.threads(),
                options.threads(),
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                threads("handler-%d"),
                dropOnceClosed);
        this.timer = new ScheduledThreadPoolExecutor(1, threads("timer"), dropOnceClosed);
        this.retirer = new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(1),
                threads("resize"),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    synchronized void start() {
        pump.start(threads("reader"), binding::startOf);
        monitor = new Monitor(this, pump, threads("monitor"));
        var unused = timer.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void onAcquired(Lease lease) {
        PartitionWork work = new PartitionWork(lease, this, sinks);
        works.put(lease.partition(), work);
        work.schedule();
        if (work.isUnplaced()) {
            pump.wake();
        }
    }

    @Override
    public void onReleasing(Lease lease) {
        PartitionWork work = works.get(lease.partition());
        if (work == null) {
            return;
        }
        work.stop(false);
        try {
            while (!work.awaitEnd(TICK)) {
                if (!lease.isValid()) {
                    // The agent may not have noticed yet, and then takes this return for the end of the work.
                    onLost(lease);
                    return;
                }
            }
            work.progress.flush();
            if (leaving) {
                released.add(work);
            }
            works.remove(lease.partition());
        } catch (InterruptedException handoffTimedOut) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits however long the handler takes, so that the partition's next lease here cannot run beside it. */
    @Override
    public void onLost(Lease lease) {
        PartitionWork work = works.get(lease.partition());
        if (work == null) {
            return;
        }
        work.stop(true);
        try {
            work.awaitEnd(FOR_EVER);
            works.remove(lease.partition());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** At once, since the keys of a finished partition are paused until it is retired. */
    void retireSoon() {
        retirer.execute(() -> {
            try {
                retire();
            } catch (RuntimeException e) {
                LOG.debug("Could not retire finished partitions; the monitor will try again", e);
            }
        });
    }

    void retire() {
        if (works.values().stream()
                .anyMatch(work -> work.hasEnded() && work.lease().keepWorking())) {
            binding.advance();
        }
    }

    boolean isHandlerThread() {
        return works.values().stream().anyMatch(work -> work.runsOn(Thread.currentThread()));
    }

    void execute(Runnable step) {
        handlers.execute(step);
    }

    void later(Duration delay, Runnable action) {
        var unused = timer.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** The gap, and the way past it. */
    String explain(Fetch.Gap gap) {
        return gap.description() + ". To go on: leasehold checkpoint set " + group + " " + gap.partition() + " --to "
                + gap.resumeAt();
    }

    /** Call it before the agent is closed. */
    void beginLeaving() {
        leaving = true;
    }

    /** Call it once the agent has closed. */
    @Override
    public synchronized void close() {
        timer.shutdownNow();
        handlers.shutdownNow();
        if (monitor != null) {
            monitor.close();
        }
        pump.close();
        retirer.shutdownNow();
        binding.close();
    }

    private void wakePump() {
        pump.wake();
    }

    private void tick() {
        long now = System.nanoTime();
        works.values().forEach(work -> work.progress.tick(now));
    }

    private ThreadFactory threads(String role) {
        return new ThreadFactoryBuilder()
                .setNameFormat("leasehold-" + group + "-" + role)
                .setDaemon(true)
                .build();
    }
}
