package dev.leasehold.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that asks the source and can wait: lag, gaps in idle partitions, the stream's layout, and trimming. */
final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    private final Engine engine;
    private final Pump pump;
    private final Housekeeping housekeeping;
    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);
    private Map<PartitionWork, Seen> seen = Map.of();

    /** Partitions that wait have no owner, so their events count as lag of the sealed one that they wait for. */
    private Map<Integer, Long> eventsBehind = Map.of();

    private static final class Seen {
        long end = -1;
        long earlierEnd = -1;
        WorkStatus reported = WorkStatus.UNKNOWN;
    }

    Monitor(Engine engine, Pump pump, ThreadFactory threads) {
        this.engine = engine;
        this.pump = pump;
        this.housekeeping = new Housekeeping(engine.source, engine.group, engine.binding.deletedGroups());
        this.thread = threads.newThread(this::run);
        thread.start();
    }

    private void run() {
        try {
            boolean choresFailed = false;
            while (!closed.await(interval().toNanos(), TimeUnit.NANOSECONDS)) {
                Map<PartitionWork, Seen> earlier = seen;
                seen = Maps.toMap(engine.works.values(), work -> earlier.getOrDefault(work, new Seen()));
                String error = attempt(this::measure);
                seen.forEach((work, facts) -> report(work, facts, error != null ? error : pump.error()));
                String choresError = error != null ? null : attempt(this::doChores);
                if (choresError != null && !choresFailed && closed.getCount() > 0) {
                    LOG.warn(
                            "Cannot follow or trim stream {}, and will keep trying: {}",
                            engine.source.stream(),
                            choresError);
                }
                choresFailed = choresError != null;
            }
            attempt(() -> housekeeping.finish(engine.released));
        } catch (InterruptedException e) {
            LOG.debug("The monitor of group {} was interrupted", engine.group);
        }
    }

    /** Each round can write every partition's record, so an agent with many of them takes longer. */
    private Duration interval() {
        return engine.options.statusInterval().multipliedBy(1 + engine.works.size() / 500);
    }

    private static @Nullable String attempt(Runnable action) {
        try {
            action.run();
            return null;
        } catch (RuntimeException | Error failure) {
            return Pump.describe(failure);
        }
    }

    private void measure() {
        if (seen.isEmpty()) {
            return;
        }
        // Taken before the bounds, and offered only if reading has not moved on since: so both describe one moment.
        Map<PartitionWork, Optional<Position>> reading =
                Maps.toMap(seen.keySet(), work -> Optional.ofNullable(work.inbox.readFrom()));
        Map<Integer, Bounds> all = engine.source.bounds(
                seen.keySet().stream().map(work -> work.lease().partition()).collect(Collectors.toSet()));
        seen.forEach((work, facts) -> {
            int partition = work.lease().partition();
            Bounds bounds = requireNonNull(all.get(partition));
            facts.earlierEnd = facts.end;
            facts.end = bounds.end().offset();
            requireNonNull(reading.get(work))
                    .ifPresent(from ->
                            bounds.gapAt(from).ifPresent(why -> work.offer(from, new Fetch.Gap(partition, why))));
        });
    }

    private void report(PartitionWork work, Seen facts, @Nullable String sourceError) {
        Position passed = work.progress.passed();
        Fetch.Gap gap = work.inbox.gap();
        Duration busy = work.progress.busyFor();
        String error = gap != null ? "halted: " + engine.explain(gap) : work.error();
        if (error == null && busy.compareTo(engine.options.stallAfter()) > 0) {
            error = "the handler has not returned for " + busy.toSeconds() + " s, after position " + passed;
        }
        long lagEvents =
                passed == null || facts.end < 0 || sourceError != null ? -1 : Math.max(0, facts.end - passed.offset());
        long lagMillis = Math.min(lagEvents, 0);
        Instant eventTime = work.inbox.oldest().filter(any -> busy.isZero()).orElse(work.progress.eventTime());
        // With nothing read ahead only the last event's time is known. It stands for the next one's only in a backlog.
        boolean waiting =
                !busy.isZero() || work.error() != null || (passed != null && passed.offset() < facts.earlierEnd);
        if (lagEvents > 0 && waiting) {
            lagMillis = eventTime == null
                    ? -1
                    : Math.max(0, Duration.between(eventTime, Instant.now()).toMillis());
        }
        error = error != null ? error : sourceError;
        lagEvents += lagEvents < 0 ? 0 : eventsBehind.getOrDefault(work.lease().partition(), 0L);
        WorkStatus status = new WorkStatus(lagEvents, lagMillis, error != null, error);
        if (!status.equals(facts.reported)) {
            facts.reported = status;
            work.lease().report(status);
        }
    }

    private void doChores() {
        housekeeping.record(seen.keySet());
        engine.retire();
        Set<Integer> owned = Set.copyOf(engine.works.keySet());
        eventsBehind = engine.binding.follow(owned);
        housekeeping.trimIfDue(owned);
    }

    @Override
    public void close() {
        closed.countDown();
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofMillis(200));
        thread.interrupt();
    }
}
