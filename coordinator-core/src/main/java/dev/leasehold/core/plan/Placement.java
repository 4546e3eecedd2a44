package dev.leasehold.core.plan;

import static dev.leasehold.core.plan.Assignment.NOBODY;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/** The next assignment while it is being worked out: a seat and a cause for each partition. */
final class Placement {
    private static final Set<Cause> DISPLACED = EnumSet.of(Cause.REBALANCED, Cause.AGENT_GONE, Cause.DRAINED);

    private final Settings settings;
    private final Seating seating;
    private final int[] seats;
    private final Cause[] causes;
    /** Partitions that balancing must leave as they are. */
    private final boolean[] fixed;

    private final int[] loads;
    private final int[] pinned;

    /** Starts from the previous plan, less what is removed, paused, or on an agent that cannot keep it. */
    Placement(Plan previous, Settings settings, Seating seating) {
        this.settings = settings;
        this.seating = seating;
        seats = new int[settings.records()];
        causes = new Cause[seats.length];
        fixed = new boolean[seats.length];
        loads = new int[seating.size()];
        pinned = new int[seating.size()];
        Arrays.fill(seats, NOBODY);
        Arrays.fill(causes, Cause.NEW);
        for (int run = 0; run < previous.assignment().runs(); run++) {
            inherit(previous, run);
        }
        PartitionSet.first(seats.length).minus(settings.active()).stream().forEach(p -> withhold(p, Cause.REMOVED));
        settings.paused().stream().filter(settings.active()::contains).forEach(p -> withhold(p, Cause.PAUSED));
        if (settings.sealed()) {
            settings.active().stream().forEach(p -> withhold(p, Cause.SEALED));
        }
    }

    private void inherit(Plan previous, int run) {
        Assignment assignment = previous.assignment();
        int seat = NOBODY;
        Cause cause = assignment.cause(run);
        if (assignment.seat(run) == NOBODY) {
            cause = switch (cause) {
                case PAUSED -> Cause.RESUMED;
                case REMOVED -> Cause.NEW;
                default -> Cause.PLACED;
            };
        } else {
            String id = previous.members().get(assignment.seat(run)).id();
            if (settings.drained().contains(id)) {
                cause = Cause.DRAINED;
            } else {
                seat = seating.seatOf(id);
                cause = seat == NOBODY ? Cause.AGENT_GONE : cause;
            }
        }
        int start = assignment.start(run);
        int end = assignment.end(run);
        Arrays.fill(seats, start, end, seat);
        Arrays.fill(causes, start, end, cause);
        if (seat != NOBODY) {
            loads[seat] += end - start;
            Arrays.fill(fixed, start, end, !seating.works(seat));
        }
    }

    /** A pin holds while its agent works and has room; a drain or a maximum outranks it. */
    void applyPins() {
        settings.pins().forEach((partition, pin) -> {
            if (!settings.active().contains(partition) || settings.paused().contains(partition) || settings.sealed()) {
                return;
            }
            int seat = seating.seatOf(pin.agent());
            boolean keptForReturn = seating.isReserved(seat) && seats[partition] == seat;
            if ((seating.works(seat) || keptForReturn)
                    && pinned[seat] < seating.profile(seat).maxPartitions()) {
                if (seats[partition] != seat) {
                    move(partition, seat, Cause.PINNED);
                }
                pinned[seat]++;
                fixed[partition] = true;
            } else if (pin.strict()) {
                withhold(partition, Cause.PIN_WAITING);
            }
        });
    }

    /**
     * What was handed to a standby stays there like a pin, or balancing would undo that at once. A change of the members
     * ends it, since a better tier may then do better.
     */
    void keepStandIns(boolean sameMembers) {
        for (int partition = 0; partition < seats.length; partition++) {
            if (causes[partition] == Cause.STAND_IN) {
                causes[partition] = Cause.HANDED_OFF;
                int seat = movableFrom(partition);
                if (sameMembers
                        && seat != NOBODY
                        && pinned[seat] < seating.profile(seat).maxPartitions()) {
                    standIn(partition, seat);
                }
            }
        }
    }

    void standIn(int partition, int seat) {
        move(partition, seat, Cause.STAND_IN);
        fixed[partition] = true;
        pinned[seat]++;
    }

    boolean hasStandIn(int partition) {
        return partition < seats.length && causes[partition] == Cause.STAND_IN;
    }

    /** Makes the partition movable again. */
    void endStandIn(int partition) {
        causes[partition] = Cause.HANDED_OFF;
        fixed[partition] = false;
        pinned[seats[partition]]--;
    }

    /** Takes each agent's surplus from its top, then deals out what is loose in order, which keeps runs long. */
    void reach(Quotas quotas) {
        int[] formerTiers = new int[seats.length];
        for (int partition = seats.length - 1; partition >= 0; partition--) {
            int seat = seats[partition];
            if (seat != NOBODY && !fixed[partition] && loads[seat] > quotas.of(seat)) {
                formerTiers[partition] = seating.profile(seat).tier();
                move(partition, NOBODY, Cause.REBALANCED);
            }
        }
        // Where room is short, work that was running comes before work that was not.
        deal(quotas, formerTiers, true);
        deal(quotas, formerTiers, false);
    }

    private void deal(Quotas quotas, int[] formerTiers, boolean onlyDisplaced) {
        Cause shortage = IntStream.range(0, loads.length).anyMatch(seating::works) ? Cause.NO_ROOM : Cause.NO_AGENT;
        int seat = 0;
        for (int partition = 0; partition < seats.length; partition++) {
            Cause cause = causes[partition];
            if (seats[partition] != NOBODY || fixed[partition] || (onlyDisplaced && !DISPLACED.contains(cause))) {
                continue;
            }
            while (seat < loads.length && loads[seat] >= quotas.of(seat)) {
                seat++;
            }
            if (seat == loads.length) {
                causes[partition] = shortage;
            } else {
                move(
                        partition,
                        seat,
                        seating.profile(seat).tier() < formerTiers[partition] ? Cause.BETTER_TIER : cause);
            }
        }
    }

    void move(int partition, int seat, Cause cause) {
        if (seats[partition] != NOBODY) {
            loads[seats[partition]]--;
        }
        if (seat != NOBODY) {
            loads[seat]++;
        }
        seats[partition] = seat;
        causes[partition] = cause;
    }

    private void withhold(int partition, Cause cause) {
        move(partition, NOBODY, cause);
        fixed[partition] = true;
    }

    /** How many partitions balancing is free to place. */
    int loose() {
        int count = 0;
        for (boolean isFixed : fixed) {
            count += isFixed ? 0 : 1;
        }
        return count;
    }

    /** The seat of a partition that may be moved, or {@link Assignment#NOBODY}. */
    int movableFrom(int partition) {
        return partition >= seats.length || fixed[partition] ? NOBODY : seats[partition];
    }

    int partitions() {
        return seats.length;
    }

    int load(int seat) {
        return loads[seat];
    }

    int pinned(int seat) {
        return pinned[seat];
    }

    Assignment toAssignment() {
        return Assignment.pack(seats, causes);
    }
}
