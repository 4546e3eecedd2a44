package dev.leasehold.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.InMemoryStore;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import dev.leasehold.events.Checkpoint;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.EventProcessorBuilder;
import dev.leasehold.events.Router;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import dev.leasehold.source.memory.InMemorySource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A consumer group in memory, with real processors and the real protocol, in which a test can force moves, losses and
 * crashes. Methods return once their effect has come about, and throw {@link AssertionError} if it has not within a
 * minute.
 */
public final class TestGroup implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private record Joined(EventProcessor processor, Line line) {}

    private final InMemoryStore store = new InMemoryStore(System::currentTimeMillis);
    private final Store connection = store.connect(Store.Observer.NONE, PATIENCE);
    private final Map<String, Joined> members = new ConcurrentHashMap<>();
    private final Source source;
    private final Router router;
    private final Duration lease;

    /** A group on a new stream in memory. */
    public TestGroup(int partitions) {
        this(new InMemorySource("test", partitions));
    }

    /** A group on any source, with leases of two seconds. */
    public TestGroup(Source source) {
        this(source, Duration.ofSeconds(2));
    }

    /** {@link #loseLeases} takes one lease duration, and so does losing them at a breakpoint. */
    public TestGroup(Source source, Duration lease) {
        this.source = source;
        this.router = new Router(source);
        this.lease = lease;
    }

    public String name() {
        return "test";
    }

    /** Sends to the group's stream. */
    public Router router() {
        return router;
    }

    /** For {@code Admin.connect}. */
    public Store.Connector store() {
        return store;
    }

    /** Starts a processor. Give the builder a handler; the rest is set, with short pauses. */
    public EventProcessor join(String id, Consumer<EventProcessorBuilder> configure) {
        checkArgument(!members.containsKey(id), "%s has joined already", id);
        Line line = new Line(store);
        EventProcessorBuilder builder = EventProcessor.builder()
                .connect(line)
                .group(name())
                .source(source)
                .agent(agent -> agent.id(id).leaseDuration(lease))
                .retryPauses(Duration.ofMillis(5), Duration.ofMillis(100))
                .checkpointWhenIdle(Duration.ofMillis(10))
                .statusInterval(Duration.ofMillis(50));
        configure.accept(builder);
        EventProcessor processor = builder.build();
        processor.start();
        members.put(id, new Joined(processor, line));
        return processor;
    }

    /** Closes a processor in an orderly way. */
    public void leave(String id) {
        member(id).processor().close();
        members.remove(id);
    }

    /** Ends a processor as if its process had died: nothing more is stored. Its handlers are interrupted. */
    public void crash(String id) {
        Joined member = member(id);
        members.remove(id);
        member.line().cut();
        new Thread(() -> member.processor().close(Duration.ZERO), "leasehold-crashed-" + id).start();
        awaitNoLeases(member);
        // Its leases are over, so the others need not wait for them to run out.
        OpenGroup group = open();
        group.members().forEach((key, state) -> {
            if (state.value().profile().id().equals(id)) {
                group.calls().call(group.ref(), Request.Write.bury(key.incarnation(), state.version()));
            }
        });
    }

    /** Cuts a processor off until its leases have run out, then lets it come back. */
    public void loseLeases(String id) {
        Joined member = member(id);
        member.line().cut();
        awaitNoLeases(member);
        member.line().restore();
    }

    /** Moves a partition to a processor in an orderly way, and pins it there for as long as that one runs. */
    public void move(int partition, String id) {
        member(id);
        waitFor(
                id + " to be in the plan",
                () -> open().plan().value().members().stream()
                        .anyMatch(member -> member.id().equals(id)));
        try (Admin admin = Admin.connect(store)) {
            admin.group(name()).apply(Operation.pin(String.valueOf(partition), id, false), "test");
        }
        waitFor(
                "partition " + partition + " to move to " + id,
                () -> owner(partition).equals(Optional.of(id)));
    }

    /** Sets a partition's checkpoint, as {@code leasehold checkpoint set} does. */
    public void reset(int partition, Position position) throws InterruptedException {
        try (CheckpointReset reset = new CheckpointReset(store, name())) {
            reset.apply(reset.plan(String.valueOf(partition), position.toString(), source), source, "test");
        }
    }

    /** Waits until every event sent so far has been handled and checkpointed. */
    public void awaitCaughtUp() {
        Layout layout = source.layout();
        source.bounds(layout.partitions())
                .forEach((partition, bounds) -> waitFor(
                        "partition " + partition + " to reach " + bounds.end(),
                        () -> checkpoint(partition).map(Position::offset).orElse(-1L)
                                        >= bounds.end().offset()
                                || (layout.isSealed(partition) && isPassed(layout))));
    }

    /** A group that starts from the latest event has no checkpoints in the generations before its own. */
    private boolean isPassed(Layout layout) {
        return open().plan().value().settings().active().stream().noneMatch(layout::isSealed);
    }

    public Optional<String> owner(int partition) {
        return record(partition).map(PartitionRecord::owner).map(PartitionRecord.Owner::id);
    }

    public Optional<Position> checkpoint(int partition) {
        return record(partition)
                .map(PartitionRecord::checkpoint)
                .flatMap(Checkpoint::whole)
                .map(Checkpoint::position);
    }

    /** The lag, stall and error that an operator would see. */
    public WorkStatus status(int partition) {
        return record(partition).map(PartitionRecord::status).orElse(WorkStatus.UNKNOWN);
    }

    @Override
    public void close() {
        members.values().forEach(member -> member.processor().close(Duration.ofSeconds(5)));
        members.clear();
    }

    private Joined member(String id) {
        Joined member = members.get(id);
        if (member == null) {
            throw new IllegalArgumentException("no processor has the id " + id + "; those here: " + members.keySet());
        }
        return member;
    }

    private void awaitNoLeases(Joined member) {
        waitFor(
                member.processor().id() + " to lose its leases",
                () -> member.processor().status().partitions().isEmpty());
    }

    private Optional<PartitionRecord> record(int partition) {
        return open().records(PartitionSet.of(partition)).values().stream()
                .map(Stored::value)
                .findFirst();
    }

    private OpenGroup open() {
        return new Catalog(new StoreCalls(connection, PATIENCE)).open(name());
    }

    private void waitFor(String what, BooleanSupplier done) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                List<String> errors = source.layout().partitions().stream()
                        .map(partition -> status(partition).error())
                        .filter(Objects::nonNull)
                        .limit(5)
                        .toList();
                throw new AssertionError(
                        "waited a minute for " + what + (errors.isEmpty() ? "" : "; errors: " + errors));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
        }
    }
}
