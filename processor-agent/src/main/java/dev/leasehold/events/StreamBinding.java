package dev.leasehold.events;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Store;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ties a group to one stream, and keeps the group's partitions those of the stream. */
final class StreamBinding {
    /** The group's attribute that names its stream, as {@code kind/name}. It says nothing of where the stream is. */
    static final String STREAM = "stream";

    /** Partitions below this number existed when a group that starts from the latest event was made. */
    private static final String LATEST_BELOW = "stream.latestBelow";

    private final Store.Connector store;
    private final String group;
    private final Source source;
    private final StartFrom startFrom;
    private volatile int boundEnd;
    private volatile int latestBelow;

    StreamBinding(Store.Connector store, String group, Source source, StartFrom startFrom) {
        this.store = store;
        this.group = group;
        this.source = source;
        this.startFrom = startFrom;
    }

    static Catalog catalog(Store connection) {
        return new Catalog(new StoreCalls(connection, Duration.ofSeconds(5)));
    }

    static Store connect(Store.Connector store) {
        return store.connect(Store.Observer.NONE, Duration.ofMillis(500));
    }

    static void checkReads(String group, Settings settings, Source source) {
        String bound = settings.attributes().get(STREAM);
        if (!nameOf(source).equals(bound)) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + group + "\" "
                            + (bound == null ? "is in use without a stream" : "reads stream " + bound)
                            + ", and cannot also read " + nameOf(source) + "; use another group");
        }
    }

    boolean startsAtEnd(int partition) {
        return partition < latestBelow;
    }

    /** Creates the group or adds the stream's new partitions to it. Asks ZooKeeper only if the stream has grown. */
    void follow() {
        Layout layout = source.layout();
        int end = layout.current().end();
        if (end <= boundEnd) {
            return;
        }
        PartitionSet partitions = PartitionSet.of(
                layout.partitions().stream().mapToInt(Integer::intValue).toArray());
        try (Store connection = connect(store)) {
            OpenGroup open = catalog(connection).openOrCreate(group, bind(Settings.empty(false), partitions));
            Settings settings = open.plan().value().settings();
            if (!settings.equals(follow(open.plan().value(), partitions))) {
                PartitionRecord fresh =
                        PartitionRecord.fresh(null, open.header().value().tokenFloor());
                open.createRecords(
                        PartitionSet.first(end).minus(PartitionSet.first(settings.records())), number -> fresh);
                String reason = "stream " + source.stream() + " has " + partitions.size() + " partitions";
                settings = open.replan(
                                plan -> Planner.Input.of(plan).with(follow(plan, partitions)),
                                new HistoryEntry.Note(reason, PartitionSet.EMPTY, List.of()),
                                "event processor")
                        .after()
                        .settings();
            }
            latestBelow = Integer.parseInt(settings.attributes().getOrDefault(LATEST_BELOW, "0"));
        }
        source.retention().ifPresent(retention -> retention.record(group, Map.of()));
        boundEnd = end;
    }

    /** An idle group without a stream, as `group create` makes, is taken over. A bound one only ever gains partitions. */
    private Settings follow(Plan plan, PartitionSet partitions) {
        Settings settings = plan.settings();
        if (!settings.attributes().containsKey(STREAM)
                && !settings.named()
                && plan.living().isEmpty()) {
            return bind(settings, partitions);
        }
        checkReads(group, settings, source);
        return settings.withActive(settings.active().plus(partitions));
    }

    private Settings bind(Settings settings, PartitionSet partitions) {
        Map<String, String> attributes = new HashMap<>(settings.attributes());
        attributes.put(STREAM, nameOf(source));
        if (startFrom == StartFrom.LATEST) {
            attributes.put(LATEST_BELOW, String.valueOf(partitions.end()));
        }
        return settings.withActive(partitions).withAttributes(attributes);
    }

    private static String nameOf(Source source) {
        return source.kind() + "/" + source.stream();
    }
}
