package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sets a group's checkpoints, also while it runs. It pauses the partitions, waits for their owners to let go, writes
 * each record with a raised token, and resumes. If it is killed the partitions stay paused, and running it again
 * finishes the job.
 */
public final class CheckpointReset implements AutoCloseable {
    /** The partitions that a reset paused, as opposed to an operator. */
    private static final String PAUSED_HERE = "checkpointReset.paused";

    /** After this the write goes ahead: its version and token fence an owner that has not let go. */
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(40);

    /** One partition's checkpoint before and after; null where there is none. */
    public record Change(
            int partition, @Nullable String from, @Nullable String to) {}

    private final Store connection;
    private final String groupName;

    public CheckpointReset(Store.Connector store, String group) {
        this.connection = StreamBinding.connect(store);
        this.groupName = group;
    }

    /** The name of the stream that the group reads, if it reads one. */
    public Optional<String> stream() {
        return Optional.ofNullable(open().plan().value().settings().attributes().get(StreamBinding.STREAM))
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
        Map<Integer, @Nullable String> before = new TreeMap<>();
        PartitionSet candidates = partition == null || settings.named()
                ? settings.active()
                : PartitionSet.of(settings.active().stream()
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
        IntFunction<Optional<String>> after =
                source == null && !settings.attributes().containsKey(StreamBinding.STREAM)
                        ? opaque(to)
                        : onStream(group, settings, before.keySet(), Target.parse(to), source);
        return before.entrySet().stream()
                .map(entry -> new Change(
                        entry.getKey(),
                        entry.getValue(),
                        after.apply(entry.getKey()).orElse(null)))
                .toList();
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
            OpenGroup group, Settings settings, Set<Integer> partitions, Target target, @Nullable Source source) {
        checkArgument(
                partitions.size() == 1 || !(target instanceof Target.At),
                "a position belongs to one partition; name the partition");
        if (source == null) {
            // Not the end when an agent next looks: events that are sent in between must be delivered.
            Target stored =
                    target == Target.End.LATEST ? new Target.After(Instant.ofEpochMilli(group.nowMillis())) : target;
            return any -> Optional.of(stored.toString());
        }
        StreamBinding.checkReads(groupName, settings, source);
        Map<Integer, Bounds> bounds = source.bounds(partitions);
        return number -> Optional.of(target.resolve(source, number, requireNonNull(bounds.get(number)))
                .toString());
    }

    /** Makes the changes that {@link #plan} returned for the same source. The history names the {@code actor}. */
    public void apply(List<Change> changes, @Nullable Source source, String actor) throws InterruptedException {
        Limits.checkActor(actor);
        OpenGroup group = open();
        PartitionSet partitions =
                PartitionSet.of(changes.stream().mapToInt(Change::partition).toArray());
        replan(
                group,
                actor,
                "paused to set checkpoints",
                partitions,
                settings -> pausedHere(
                        settings.withPaused(settings.paused().plus(partitions)),
                        pausedHere(settings).plus(partitions.minus(settings.paused()))));
        awaitRelease(group, partitions);
        if (source != null) {
            // Before the records, and after the owners' last word: trimming must not pass a rewound position.
            Map<Integer, Position> positions = changes.stream()
                    .collect(
                            Collectors.toMap(Change::partition, change -> Position.parse(requireNonNull(change.to()))));
            source.retention().ifPresent(retention -> retention.record(groupName, positions));
        }
        Lists.partition(changes, 100).forEach(some -> write(group, some));
        replan(
                group,
                actor,
                "resumed with checkpoints set",
                partitions,
                settings -> pausedHere(
                        settings.withPaused(settings.paused().minus(pausedHere(settings))), PartitionSet.EMPTY));
    }

    private static void awaitRelease(OpenGroup group, PartitionSet partitions) throws InterruptedException {
        long deadline = System.nanoTime() + RELEASE_WAIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            long now = group.nowMillis();
            Set<Incarnation> renewing = new HashSet<>();
            group.members().forEach((key, member) -> {
                if (now - member.modifiedMillis() <= key.incarnation().leaseMillis()) {
                    renewing.add(key.incarnation());
                }
            });
            if (group.records(partitions).values().stream()
                    .map(stored -> stored.value().owner())
                    .noneMatch(owner -> owner != null && renewing.contains(owner.incarnation()))) {
                return;
            }
            Thread.sleep(20 + partitions.size() / 100);
        }
    }

    /** An owner that is still named stays so: only its own release or its eviction proves that its work has ended. */
    private static void write(OpenGroup group, List<Change> changes) {
        Map<Integer, Change> byPartition = Maps.uniqueIndex(changes, Change::partition);
        PartitionSet partitions =
                PartitionSet.of(changes.stream().mapToInt(Change::partition).toArray());
        List<Op> ops = new ArrayList<>();
        do {
            ops.clear();
            group.records(partitions).forEach((Key.Partition key, Stored<PartitionRecord> stored) -> {
                PartitionRecord was = stored.value();
                String to = requireNonNull(byPartition.get(key.number())).to();
                PartitionRecord reset = new PartitionRecord(
                        was.name(),
                        was.owner(),
                        was.token() + 1,
                        to,
                        was.cause(),
                        was.previous(),
                        was.ending(),
                        WorkStatus.UNKNOWN);
                ops.add(new Op.Update<>(key, reset, stored.version()));
            });
        } while (!ops.isEmpty()
                && group.calls().call(group.ref(), new Request.Write(List.copyOf(ops))) instanceof Reply.Rejected);
    }

    private static void replan(
            OpenGroup group, String actor, String what, PartitionSet partitions, UnaryOperator<Settings> change) {
        group.replan(
                plan -> Planner.Input.of(plan).with(change.apply(plan.settings())),
                new HistoryEntry.Note("partitions " + partitions + " " + what, partitions, List.of()),
                actor);
    }

    private static PartitionSet pausedHere(Settings settings) {
        return PartitionSet.copyOf(
                BitSet.valueOf(Base64.getDecoder().decode(settings.attributes().getOrDefault(PAUSED_HERE, ""))));
    }

    private static Settings pausedHere(Settings settings, PartitionSet partitions) {
        Map<String, String> attributes = new HashMap<>(settings.attributes());
        attributes.remove(PAUSED_HERE);
        if (!partitions.isEmpty()) {
            attributes.put(
                    PAUSED_HERE,
                    Base64.getEncoder().encodeToString(partitions.toBitSet().toByteArray()));
        }
        return settings.withAttributes(attributes);
    }

    private OpenGroup open() {
        return StreamBinding.catalog(connection).open(groupName);
    }

    @Override
    public void close() {
        connection.close();
    }
}
