package dev.leasehold.admin.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Clears out the members of a group whose agents all died, leaving nobody to evict them. */
final class DeadMembers {
    private DeadMembers() {}

    /** Refuses at once if any member looks alive; otherwise evicts by the agents' own rule, which takes a lease duration. */
    static void evictOrRefuse(OpenGroup group) {
        long now = group.nowMillis();
        Map<Key.OfMember, Stored<MemberState>> members = group.members();
        Set<Incarnation> renewing = OpenGroup.renewing(members, now);
        List<String> alive = members.entrySet().stream()
                .filter(member -> renewing.contains(member.getKey().incarnation()))
                .map(member -> member.getValue().value().profile().id())
                .toList();
        if (!alive.isEmpty()) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + group.ref().name() + "\" still has agents ("
                            + Phrases.some(alive)
                            + "); stop them first");
        }
        int longest = members.keySet().stream()
                .mapToInt(key -> key.incarnation().leaseMillis())
                .max()
                .orElse(0);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(longest));
        members.forEach(
                (key, seen) -> group.calls().call(group.ref(), Request.Write.bury(key.incarnation(), seen.version())));
    }
}
