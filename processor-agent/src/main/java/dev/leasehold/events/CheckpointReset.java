package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Store;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sets a group's checkpoints, also while it runs. It pauses the partitions, waits for their owners to let go, writes
 * each record with a raised token, and resumes. If it is killed the partitions stay paused, and running it again
 * finishes the job. In a stream that was resized it takes the group back to generations that it had finished.
 */
public final class CheckpointReset implements AutoCloseable {
    /** One partition's checkpoint before and after; null where there is none. */
    public record Change(
            int partition, @Nullable String from, @Nullable String to) {}

    private final Store.Connector store;
    private final SideConnection connection;
    private final String groupName;

    public CheckpointReset(Store.Connector store, String group) {
        this.store = store;
        this.connection = new SideConnection(store);
        this.groupName = group;
    }

    /** The name of the stream that the group reads, if it reads one. */
    public Optional<String> stream() {
        return Optional.ofNullable(open().plan().value().settings().attributes().get(Settings.STREAM))
                .map(kindAndName -> kindAndName.substring(kindAndName.indexOf('/') + 1));
    }

    /**
     * Works out the changes, and makes none.
     *
     * @param partition its number or name; null for all
     * @param to a {@link Target}; in a group without a stream any text, or {@code earliest} for no checkpoint
     * @param source to check and resolve the target now. Without it the next owner does, and "latest" is stored as the
     *     present time.
     */
    public List<Change> plan(@Nullable String partition, String to, @Nullable Source source) {
        OpenGroup group = open();
        Settings settings = group.plan().value().settings();
        PartitionSet scope = scope(settings, source);
        Map<Integer, @Nullable String> before = new TreeMap<>();
        if (partition == null) {
            scope.stream().forEach(number -> before.put(number, null));
        }
        PartitionSet candidates = partition == null || settings.named()
                ? scope
                : PartitionSet.of(scope.stream()
                        .filter(number -> partition.equals(String.valueOf(number)))
                        .toArray());
        group.readRecords(candidates, (number, stored) -> {
            PartitionRecord record = stored.value();
            if (partition == null || partition.equals(requireNonNullElse(record.name(), "" + number))) {
                before.put(number, record.checkpoint());
            }
        });
        if (before.isEmpty()) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND,
                    "group \"" + groupName + "\" has no partition" + (partition == null ? "s" : " " + partition));
        }
        if (partition != null) {
            CheckpointWriter.checkAlone(
                    groupName, settings, before.keySet().iterator().next());
        }
        IntFunction<Optional<String>> after =
                source == null && !settings.attributes().containsKey(Settings.STREAM)
                        ? opaque(to)
                        : onStream(group, before.keySet(), Target.parse(to), source);
        return before.entrySet().stream()
                .map(entry -> new Change(
                        entry.getKey(),
                        entry.getValue(),
                        after.apply(entry.getKey()).orElse(null)))
                .toList();
    }

    /** With a source, also the partitions that the stream gained while the group was not running. */
    private PartitionSet scope(Settings settings, @Nullable Source source) {
        if (source == null) {
            return settings.attributes().containsKey(Settings.STREAM)
                    ? Succession.of(settings).all()
                    : settings.active();
        }
        StreamBinding.checkReads(groupName, settings, source);
        Layout layout = source.layout();
        Succession succession = Succession.of(settings).in(source, layout);
        List<Integer> partitions = new ArrayList<>(layout.partitions());
        succession.unheardOf(layout).forEach(generation -> partitions.addAll(generation.partitions()));
        return succession.onwardFrom(succession.settings().active()).plus(Succession.setOf(partitions));
    }

    private IntFunction<Optional<String>> opaque(String to) {
        checkArgument(
                !to.equalsIgnoreCase("latest"),
                "group \"%s\" reads no stream, so it has no latest position",
                groupName);
        Optional<String> text =
                to.equalsIgnoreCase("earliest") ? Optional.empty() : Optional.of(Limits.checkCheckpoint(to));
        return any -> text;
    }

    private IntFunction<Optional<String>> onStream(
            OpenGroup group, Set<Integer> partitions, Target target, @Nullable Source source) {
        checkArgument(
                partitions.size() == 1 || !(target instanceof Target.At),
                "a position belongs to one partition; name the partition");
        if (source == null) {
            // Not the end when an agent next looks: events that are sent in between must be delivered.
            Target stored =
                    target == Target.End.LATEST ? new Target.After(Instant.ofEpochMilli(group.nowMillis())) : target;
            return any -> Optional.of(stored.toString());
        }
        Map<Integer, Bounds> bounds = source.bounds(partitions);
        return number -> Optional.of(target.resolve(source, number, requireNonNull(bounds.get(number)))
                .toString());
    }

    /** Makes the changes that {@link #plan} returned for the same source. The history names the {@code actor}. */
    public void apply(List<Change> changes, @Nullable Source source, String actor) throws InterruptedException {
        Limits.checkActor(actor);
        OpenGroup group = open();
        if (source != null) {
            try (StreamBinding binding = new StreamBinding(store, groupName, source, StartFrom.EARLIEST)) {
                binding.advance();
            }
        }
        new CheckpointWriter(group).write(changes, source, actor);
    }

    private OpenGroup open() {
        return connection.catalog().open(groupName);
    }

    @Override
    public void close() {
        connection.close();
    }
}
