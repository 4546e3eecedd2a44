package dev.leasehold.lookup;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.store.Stored;
import java.util.Optional;

/** One member as the follower has seen it. It ages on this process's monotonic clock, also while nobody can look. */
final class Sighting {
    private final long leaseNanos;
    private final Optional<LiveAgent> renewing;
    private final Optional<LiveAgent> quiet;
    private int version;
    private volatile long quietAt;
    private volatile long silentAt;

    Sighting(Incarnation incarnation, Stored<MemberState> first) {
        leaseNanos = incarnation.leaseNanos();
        renewing = describe(first.value(), LiveAgent.Availability.RENEWING);
        quiet = describe(first.value(), LiveAgent.Availability.QUIET);
        version = first.version() - 1;
    }

    /** Takes in the member's version; if it is new, the renewal was made between the two times. */
    void saw(int seen, long earliest, long latest) {
        if (seen != version) {
            version = seen;
            quietAt = latest + leaseNanos / 2;
            silentAt = earliest + leaseNanos;
        }
    }

    void gone(long now) {
        silentAt = now;
    }

    Optional<LiveAgent> at(long now) {
        return now - silentAt >= 0 ? Optional.empty() : now - quietAt >= 0 ? quiet : renewing;
    }

    private static Optional<LiveAgent> describe(MemberState state, LiveAgent.Availability availability) {
        Profile profile = state.profile();
        String address = state.address().isEmpty() ? null : state.address();
        return Optional.of(new LiveAgent(profile.id(), address, profile.tier(), profile.weight(), availability));
    }
}
