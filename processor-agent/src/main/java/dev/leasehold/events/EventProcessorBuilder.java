package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.store.Store;
import dev.leasehold.source.Source;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Collects an {@link EventProcessor}'s settings. It needs a connection, a group, a source and one kind of handler. */
public final class EventProcessorBuilder {
    private final Agent.Builder agent = Agent.builder();
    private Store.@Nullable Connector store;
    private @Nullable String group;
    private @Nullable Source source;
    private @Nullable BiFunction<String, PartitionContext, Sink> sinks;
    private Runnable prepareSink = () -> {};
    private StartFrom startFrom = StartFrom.EARLIEST;
    private int batchSize = 500;
    private int threads = 8;
    private long prefetchBytes = 32 << 20;
    private Duration statusInterval = Duration.ofSeconds(1);
    private Duration stallAfter = Duration.ofSeconds(30);
    private boolean manual;
    private long everyEvents = Long.MAX_VALUE;
    private Duration every = Duration.ofSeconds(1);
    private Duration whenIdle = Duration.ofMillis(200);
    private Duration firstPause = Duration.ofMillis(100);
    private Duration longestPause = Duration.ofSeconds(10);
    private int attempts;
    private @Nullable DeadLetters deadLetters;
    private PartitionListener listener = new PartitionListener() {};

    EventProcessorBuilder() {}

    /** The ZooKeeper ensemble, as {@code host:port[,host:port...]}. */
    public EventProcessorBuilder connect(String address) {
        return connect(ZooKeeperOptions.at(address));
    }

    /** The store, as {@link ZooKeeperOptions}. */
    public EventProcessorBuilder connect(Store.Connector store) {
        this.store = requireNonNull(store);
        return this;
    }

    public EventProcessorBuilder group(String name) {
        group = Limits.checkGroupName(name);
        return this;
    }

    public EventProcessorBuilder source(Source source) {
        this.source = requireNonNull(source);
        return this;
    }

    /** Any option of the agent, such as its id, weight or lease duration, but its connection, group and work. */
    public EventProcessorBuilder agent(Consumer<Agent.Builder> options) {
        options.accept(agent);
        return this;
    }

    public EventProcessorBuilder onEvent(EventHandler handler) {
        return deliverTo((name, partition) -> new Sink.PerEvent(handler, partition));
    }

    public EventProcessorBuilder onBatch(BatchHandler handler) {
        return deliverTo((name, partition) -> new Sink.PerBatch(handler, partition));
    }

    /**
     * Exactly once into a database: each batch's writes, its position and a check of the fencing token are committed
     * together, and work resumes from that position. The table {@code leasehold_positions} is created if it is missing.
     */
    public EventProcessorBuilder inTransaction(DataSource pool, TransactionalHandler handler) {
        prepareSink = () -> JdbcSink.prepare(pool);
        return deliverTo((name, partition) -> new JdbcSink(pool, name, handler, partition));
    }

    public EventProcessorBuilder partitionListener(PartitionListener listener) {
        this.listener = requireNonNull(listener);
        return this;
    }

    /** Where the group begins, if this processor creates it: at the earliest event by default. */
    public EventProcessorBuilder startFrom(StartFrom start) {
        startFrom = requireNonNull(start);
        return this;
    }

    /** The most events in a batch: 500 by default. */
    public EventProcessorBuilder batchSize(int events) {
        batchSize = positive("batch size", events);
        return this;
    }

    /** How many partitions' handlers can run at once: 8 by default. */
    public EventProcessorBuilder threads(int count) {
        threads = positive("thread count", count);
        return this;
    }

    /** The memory for events that were read and not yet handled: 32 MiB by default. One read may go beyond it. */
    public EventProcessorBuilder prefetchBytes(int bytes) {
        prefetchBytes = positive("prefetch limit", bytes);
        return this;
    }

    /** Also checkpoints after so many events of a partition; a batch ends there. */
    public EventProcessorBuilder checkpointEvery(int events) {
        everyEvents = positive("checkpoint count", events);
        return this;
    }

    /** The longest that a handled event waits for its checkpoint: 1 s by default. */
    public EventProcessorBuilder checkpointEvery(Duration interval) {
        every = positive("checkpoint interval", interval);
        return this;
    }

    /** Checkpoints once a partition has been idle for so long: 200 ms by default. */
    public EventProcessorBuilder checkpointWhenIdle(Duration idle) {
        whenIdle = positive("idle time", idle);
        return this;
    }

    /** Checkpoints only through {@link PartitionContext#checkpoint}, also in a handoff. */
    public EventProcessorBuilder manualCheckpoints() {
        manual = true;
        return this;
    }

    /** The pause after a failure, which doubles up to the longest: 100 ms and 10 s by default. */
    public EventProcessorBuilder retryPauses(Duration first, Duration longest) {
        firstPause = positive("first pause", first);
        longestPause = positive("longest pause", longest);
        return this;
    }

    /** Logs and skips an event that has failed so many times. By default it is retried for ever. */
    public EventProcessorBuilder skipAfter(int attempts) {
        return deadLetterAfter(attempts, (event, failure) -> {});
    }

    /** Hands over an event that has failed so many times, and goes on. A failing batch is first split into single events. */
    public EventProcessorBuilder deadLetterAfter(int attempts, DeadLetters deadLetters) {
        this.attempts = positive("number of attempts", attempts);
        this.deadLetters = requireNonNull(deadLetters);
        return this;
    }

    /** How often lag is measured and the stream is checked for new partitions: 1 s by default. */
    public EventProcessorBuilder statusInterval(Duration interval) {
        statusInterval = positive("status interval", interval);
        return this;
    }

    /** How long one handler call may take before its partition is shown as stalled: 30 s by default. */
    public EventProcessorBuilder stallAfter(Duration limit) {
        stallAfter = positive("stall time", limit);
        return this;
    }

    /** Builds the processor, without connecting. */
    public EventProcessor build() {
        Store.Connector connector = required(store, "connect(...)");
        String name = required(group, "group(...)");
        Source stream = required(source, "source(...)");
        var sinkOf = required(sinks, "onEvent(...), onBatch(...) or inTransaction(...)");
        Options options = new Options(
                batchSize,
                threads,
                prefetchBytes,
                statusInterval,
                stallAfter,
                new Options.Checkpoints(manual, everyEvents, every, whenIdle),
                new Options.Failures(firstPause, longestPause, attempts, deadLetters),
                listener);
        Engine engine = new Engine(
                stream,
                name,
                new StreamBinding(connector, name, stream, startFrom),
                options,
                partition -> sinkOf.apply(name, partition));
        return new EventProcessor(
                agent.connect(connector).group(name).listener(engine).build(), engine, prepareSink);
    }

    private EventProcessorBuilder deliverTo(BiFunction<String, PartitionContext, Sink> factory) {
        checkState(sinks == null, "a processor has one handler");
        sinks = factory;
        return this;
    }

    private static <T> T required(@Nullable T value, String method) {
        if (value == null) {
            throw new IllegalStateException("an event processor needs " + method);
        }
        return value;
    }

    private static int positive(String what, int value) {
        checkArgument(value > 0, "the %s must be positive, not %s", what, value);
        return value;
    }

    private static Duration positive(String what, Duration value) {
        checkArgument(
                value.compareTo(Duration.ZERO) > 0 && value.toDays() <= 365,
                "the %s must be positive and a year at most",
                what);
        return value;
    }
}
