package dev.leasehold.events;

import com.google.common.collect.Maps;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ties a group to one stream, and takes it through the stream's partitions as they are added, sealed and finished. */
final class StreamBinding implements AutoCloseable {
    /** Where the generations begin that the group had not heard of when its checkpoints were set without a source. */
    static final String RESUME_AT = "stream.resumeAt";

    private final Store.Connector store;
    private final SideConnection connection;
    private final String group;
    private final Source source;
    private final StartFrom startFrom;
    private final WaitingPartitions waiting;
    private volatile @Nullable Layout followed;
    private volatile Origin origin = Origin.UNKNOWN;

    StreamBinding(Store.Connector store, String group, Source source, StartFrom startFrom) {
        this.store = store;
        this.connection = new SideConnection(store);
        this.group = group;
        this.source = source;
        this.startFrom = startFrom;
        this.waiting = new WaitingPartitions(source, group);
    }

    static void checkReads(String group, Settings settings, Source source) {
        String bound = settings.attributes().get(Settings.STREAM);
        if (!nameOf(source).equals(bound)) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + group + "\" "
                            + (bound == null ? "is in use without a stream" : "reads stream " + bound)
                            + ", and cannot also read " + nameOf(source) + "; use another group");
        }
    }

    DeletedGroups deletedGroups() {
        return new DeletedGroups(store, source, group);
    }

    /** Where a partition without a checkpoint begins. */
    Position startOf(int partition, Bounds bounds) {
        return origin.in(partition, bounds);
    }

    /**
     * Creates the group, or tells it of the stream's new partitions. Asks ZooKeeper only if the stream has changed or
     * one of the owned partitions is sealed.
     *
     * @return for owned partitions, how many events are in those that wait for them
     */
    Map<Integer, Long> follow(Set<Integer> owned) {
        Layout layout = source.layout();
        boolean passing = owned.stream().anyMatch(layout::isSealed);
        try {
            if (!layout.equals(followed)) {
                advance();
            }
            return passing ? waiting.lookAfter(connection.catalog().open(group), owned) : Map.of();
        } finally {
            if (!passing) {
                waiting.rest();
                synchronized (this) {
                    connection.hangUp();
                }
            }
        }
    }

    /** The same, and in the same change of the plan replaces finished partitions by those that waited for them. */
    synchronized void advance() {
        Catalog catalog = connection.catalog();
        OpenGroup open = followed == null
                ? catalog.openOrCreate(
                        group, bind(Settings.empty(false), source.layout()).toSettings())
                : catalog.open(group).unsealed();
        Layout layout;
        Succession now;
        do {
            Stored<Plan> basis = open.plan();
            // After the plan, so that the plan cannot know a newer layout than this.
            layout = source.layout();
            now = tryAdvance(open, basis, layout);
        } while (now == null);
        origin = Origin.of(now);
        if (followed == null || !followed.streamId().equals(layout.streamId())) {
            // A group that starts from the latest event has passed the sealed generations without reading them.
            List<Integer> passed = layout.partitions().stream()
                    .filter(now.finished()::contains)
                    .toList();
            source.retention()
                    .ifPresent(retention ->
                            retention.record(group, Maps.transformValues(source.bounds(passed), Bounds::end)));
        }
        followed = layout;
    }

    /** Null if someone else changed the plan first. */
    private @Nullable Succession tryAdvance(OpenGroup open, Stored<Plan> basis, Layout layout) {
        Settings before = basis.value().settings();
        GroupRecords records = new GroupRecords(open);
        Succession next = adopt(basis.value(), layout);
        records.create(before.records(), next.settings().records());
        for (Generation generation : next.unheardOf(layout)) {
            if (!records.prepare(
                    basis,
                    next.settings().records(),
                    generation,
                    before.attributes().get(RESUME_AT))) {
                return null;
            }
            next = next.plus(generation, layout);
        }
        Map<Integer, Position> ends = finished(open, next);
        PartitionSet retired = Succession.setOf(ends.keySet());
        String reason = "stream " + source.stream() + " has " + layout.current().size() + " partitions";
        if (!retired.isEmpty()) {
            // Before the plan: afterwards these have no owner to do it.
            source.retention().ifPresent(retention -> retention.record(group, ends));
            next = next.finish(retired);
            reason += ", and " + retired.size() + " from before its resize " + (retired.size() == 1 ? "is" : "are")
                    + " finished";
        }
        // Any generation that is still to come begins after that time.
        Settings after = next.toSettings().withoutAttribute(RESUME_AT);
        boolean stored = after.equals(before)
                || open.tryReplan(
                        basis,
                        Planner.plan(
                                basis.value(), Planner.Input.of(basis.value()).with(after)),
                        new HistoryEntry.Note(reason, retired, List.of()),
                        "event processor",
                        List.of());
        return stored ? next : null;
    }

    /**
     * Those of all agents: retired one agent at a time, the rest would be rebalanced at each step. A paused partition
     * holds its keys back, finished or not. Setting a checkpoint pauses, so with the records read after the plan, one
     * that is being rewound is never retired.
     */
    private static Map<Integer, Position> finished(OpenGroup open, Succession group) {
        Settings settings = group.settings();
        PartitionSet sealed = PartitionSet.of(settings.active().minus(settings.paused()).stream()
                .filter(group.known()::isSealed)
                .toArray());
        Map<Integer, Position> ends = new HashMap<>();
        open.readRecords(
                sealed,
                (partition, record) -> Optional.ofNullable(record.value().checkpoint())
                        .flatMap(Checkpoint::whole)
                        .filter(Checkpoint::finished)
                        .map(Checkpoint::position)
                        .filter(end -> end.streamId().equals(group.known().streamId()))
                        .ifPresent(end -> ends.put(partition, end)));
        return ends;
    }

    /** The group's place in this stream. An idle group without a stream, as `group create` makes, is taken over. */
    private Succession adopt(Plan plan, Layout layout) {
        Settings settings = plan.settings();
        if (!settings.attributes().containsKey(Settings.STREAM)
                && !settings.named()
                && plan.living().isEmpty()) {
            return bind(settings, layout);
        }
        checkReads(group, settings, source);
        return Succession.of(settings).in(source, layout);
    }

    private Succession bind(Settings settings, Layout layout) {
        Settings bound = Origin.mark(settings.withAttribute(Settings.STREAM, nameOf(source)), layout, startFrom);
        return startFrom == StartFrom.LATEST
                ? Succession.startingIn(layout, bound)
                : Succession.atStartOf(layout, bound);
    }

    /** Does not wait for a change that is under way; that fails, or is made whole. */
    @Override
    public void close() {
        connection.close();
    }

    static String nameOf(Source source) {
        return source.kind() + "/" + source.stream();
    }
}
