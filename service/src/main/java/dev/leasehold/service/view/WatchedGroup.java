package dev.leasehold.service.view;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.EvictingQueue;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.json.Json;
import dev.leasehold.service.view.GroupCopy.News;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One group in the {@link View}: its latest snapshot, and its recent lag. */
public final class WatchedGroup {
    private static final long SAMPLE_EVERY_MILLIS = 2_000;
    private static final int SAMPLES = 450;
    private static final long SHORTEST_PROGRESS_GAP_MILLIS = 250;

    /** The group's lag at one time. */
    public record LagSample(
            long atMillis, long lagEvents, @Nullable Double lagSeconds) {}

    private final String name;
    private final Replica replica;
    private final Admin reader;
    private final Queue<LagSample> samples = EvictingQueue.create(SAMPLES);
    private volatile Overview overview;
    private volatile @Nullable Snapshot snapshot;

    // Only the view's thread uses these.
    private boolean behind = true;
    private long progressDueMillis;
    private long sampleDueMillis;

    WatchedGroup(String name, Replica replica, Admin reader) {
        this.name = name;
        this.replica = replica;
        this.reader = reader;
        overview = Overview.unreadable(name, "not read yet");
    }

    /** In numbers; also for a group that cannot be read. */
    public Overview overview() {
        return overview;
    }

    /** Throws if the group cannot be read. */
    public Snapshot snapshot() {
        Snapshot latest = snapshot;
        if (latest == null) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.UNREADABLE, requireNonNullElse(overview.error(), "not read yet"));
        }
        return latest;
    }

    /** The snapshot's agents as documents. Renewals make no new snapshot, so their times are filled in here. */
    public List<Map<String, @Nullable Object>> agents(Snapshot of) {
        GroupCopy copy = replica.copy(name);
        Map<String, Queue<Long>> renewals = new HashMap<>();
        if (copy != null) {
            copy.members()
                    .values()
                    .forEach(member -> renewals.computeIfAbsent(
                                    member.value().profile().id(), id -> new ArrayDeque<>())
                            .add(member.modifiedMillis()));
        }
        List<Map<String, @Nullable Object>> agents = new ArrayList<>();
        for (AgentDescription agent : of.description().agents()) {
            Map<String, @Nullable Object> fields = Json.fields(agent);
            Queue<Long> times = renewals.get(agent.id());
            if (times != null && !times.isEmpty()) {
                fields.put("renewedMillisAgo", Math.max(0, SteadyClock.millis() - times.remove()));
            }
            agents.add(fields);
        }
        return agents;
    }

    /** The partitions with their whole checkpoints. It reads the store for any that the view has shortened. */
    public List<PartitionDescription> makeWhole(List<PartitionDescription> partitions) {
        GroupCopy copy = replica.copy(name);
        if (copy == null) {
            throw new LeaseholdException(LeaseholdException.Kind.NOT_FOUND, "group \"" + name + "\" is gone");
        }
        return LongCheckpoints.makeWhole(partitions, copy.source());
    }

    /** The last 15 minutes, oldest first, as far as this instance has seen them. */
    public synchronized List<LagSample> lag() {
        long since = System.currentTimeMillis() - SAMPLES * SAMPLE_EVERY_MILLIS;
        return samples.stream().filter(sample -> sample.atMillis() >= since).toList();
    }

    /** Describes the group anew if that is due, and returns whether it was. */
    boolean refresh(News news, boolean hurry) {
        long began = SteadyClock.millis();
        behind |= news != News.NONE;
        boolean due = behind && (news == News.OWNERSHIP || hurry || began >= progressDueMillis);
        if (due) {
            try {
                Snapshot next = Snapshot.of(reader.describe(name), snapshot);
                snapshot = next;
                overview = next.overview();
            } catch (LeaseholdException | IllegalArgumentException e) {
                overview = Overview.unreadable(name, String.valueOf(e.getMessage()));
                snapshot = null;
            }
            behind = false;
            // A stream of checkpoints may take a tenth of one processor, however large the group.
            progressDueMillis = began + Math.max(SHORTEST_PROGRESS_GAP_MILLIS, 10 * (SteadyClock.millis() - began));
        }
        sample(began);
        return due;
    }

    /** When it needs another refresh even if nothing changes. */
    long dueMillis() {
        GroupCopy copy = replica.copy(name);
        return Math.min(
                behind ? progressDueMillis : Long.MAX_VALUE, copy == null ? Long.MAX_VALUE : copy.nextSilenceMillis());
    }

    private synchronized void sample(long nowMillis) {
        if (nowMillis >= sampleDueMillis && overview.lagEvents() != null) {
            samples.add(new LagSample(System.currentTimeMillis(), overview.lagEvents(), overview.lagSeconds()));
            sampleDueMillis = nowMillis + SAMPLE_EVERY_MILLIS;
        }
    }
}
