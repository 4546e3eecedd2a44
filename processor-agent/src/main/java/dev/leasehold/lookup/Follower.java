package dev.leasehold.lookup;

import static java.util.Objects.requireNonNull;

import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Assignment;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps up with one generation of a group, by reading only. The plan says which records to read: those whose last
 * known owner is not their target. So a group at rest costs a look at its members, whatever its size.
 */
final class Follower {
    private static final long SLOWEST_LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int LOOKS_PER_LEASE = 8;

    private final OpenGroup group;
    private final Names.Memory memory = new Names.Memory();
    private final Map<Incarnation, Sighting> members = new HashMap<>();
    private final BitSet moving = new BitSet();
    private @Nullable Sighting[] owners = new Sighting[0];
    private @Nullable Plan plan;
    private @Nullable View view;
    private @Nullable Long lookedAt;

    Follower(OpenGroup group) {
        this.group = group;
    }

    /** Reads what may have changed. With {@code planChanged} it reads the plan, and watches it again. */
    View look(boolean planChanged) {
        Plan earlier = plan;
        Plan current = planChanged || earlier == null ? watchPlan() : earlier;
        plan = current;
        boolean membersChanged = lookAtMembers();
        if (view != null && !planChanged && !membersChanged && moving.isEmpty()) {
            return view;
        }
        Settings settings = current.settings();
        boolean renamed = earlier != null && Names.reuses(earlier.settings()) != Names.reuses(settings);
        @Nullable
        Sighting[] next = renamed ? new Sighting[settings.records()] : Arrays.copyOf(owners, settings.records());
        // Also those that were moving: one may have arrived unseen, just before the plan sent it back.
        PartitionSet wereMoving = PartitionSet.copyOf(moving);
        findMoving(current, next);
        group.readRecords(PartitionSet.copyOf(moving).plus(wereMoving), (number, record) -> {
            PartitionRecord.Owner owner = record.value().owner();
            next[number] = owner == null ? null : members.get(owner.incarnation());
        });
        findMoving(current, next);
        owners = next;
        view = new View(settings, memory.of(group, settings), next, candidates(current));
        return view;
    }

    /** Whether some partition has yet to reach its target. */
    boolean isMoving() {
        return !moving.isEmpty();
    }

    /** The longest pause after which no renewing member would be taken for quiet. */
    long pauseNanos() {
        return members.keySet().stream()
                .mapToLong(member -> member.leaseNanos() / LOOKS_PER_LEASE)
                .reduce(SLOWEST_LOOK_NANOS, Math::min);
    }

    private Plan watchPlan() {
        Stored<Plan> stored =
                ((Reply.Values) group.calls().call(group.ref(), new Request.Watch(Key.PLAN))).get(Key.PLAN);
        if (stored == null) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND, "group \"" + group.ref().name() + "\" was deleted");
        }
        return stored.value();
    }

    /** Returns whether any came or went. */
    private boolean lookAtMembers() {
        long started = System.nanoTime();
        Map<Key.OfMember, Stored<MemberState>> found = group.members();
        long now = System.nanoTime();
        Set<Incarnation> before = new HashSet<>(members.keySet());
        for (Incarnation known : before) {
            if (!found.containsKey(new Key.OfMember(known))) {
                requireNonNull(members.remove(known)).gone(now);
            }
        }
        found.forEach((key, stored) -> {
            Sighting sighting = members.computeIfAbsent(key.incarnation(), joined -> new Sighting(joined, stored));
            if (lookedAt != null) {
                sighting.saw(stored.version(), lookedAt, now);
            } else {
                // Only the first look rests on the wall clock, and the member's next renewal corrects it.
                long age = TimeUnit.MILLISECONDS.toNanos(
                        Math.max(0, System.currentTimeMillis() - stored.modifiedMillis()));
                sighting.saw(stored.version(), now - age, now - age);
            }
        });
        lookedAt = started;
        return !before.equals(members.keySet());
    }

    private void findMoving(Plan current, @Nullable Sighting[] known) {
        Assignment assignment = current.assignment();
        for (int run = 0; run < assignment.runs(); run++) {
            Member target = current.targetOf(assignment.start(run));
            Sighting wanted = target == null ? null : members.get(target.incarnation());
            for (int partition = assignment.start(run); partition < assignment.end(run); partition++) {
                moving.set(partition, known[partition] != wanted);
            }
        }
    }

    private List<Sighting> candidates(Plan current) {
        Set<String> ids = new HashSet<>(current.settings().drained());
        List<Member> working = new ArrayList<>();
        for (Member member : current.members()) {
            // Of two incarnations of an id, the older works.
            if (member.presence() == Member.Presence.PRESENT
                    && members.containsKey(member.incarnation())
                    && ids.add(member.id())) {
                working.add(member);
            }
        }
        working.sort(Comparator.comparingInt((Member member) -> member.profile().tier())
                .thenComparing(Member::id));
        return working.stream()
                .map(member -> requireNonNull(members.get(member.incarnation())))
                .toList();
    }
}
