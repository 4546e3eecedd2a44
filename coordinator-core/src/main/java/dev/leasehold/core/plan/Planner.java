package dev.leasehold.core.plan;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The sticky planner. It works out how many partitions each agent should have, and moves only the surplus.
 *
 * <p>A plan is <em>fair</em> when, within a tier, each agent's count is its weighted share rounded up or down, as far
 * as pins and maximums allow. Of the fair plans it picks one with the fewest moves, so planning again changes nothing.
 */
public final class Planner {
    /**
     * What a plan is computed from, beside the previous plan.
     *
     * @param members those in the store now, oldest first
     * @param expired awaited members whose restart grace is over
     * @param settled whether the settle delay is over
     * @param handOffs partitions that should go to another agent, if any may take them
     */
    public record Input(
            Settings settings, List<Member> members, Set<Incarnation> expired, boolean settled, PartitionSet handOffs) {

        /** The input that changes nothing. */
        public static Input of(Plan plan) {
            return new Input(plan.settings(), plan.living(), Set.of(), false, PartitionSet.EMPTY);
        }

        public Input with(Settings settings) {
            return new Input(settings, members, expired, settled, handOffs);
        }

        public Input with(List<Member> members) {
            return new Input(settings, members, expired, settled, handOffs);
        }

        public Input handingOff(PartitionSet handOffs) {
            return new Input(settings, members, expired, settled, handOffs);
        }
    }

    private Planner() {}

    public static Plan plan(Plan previous, Input input) {
        Settings settings = input.settings();
        Seating seating = new Seating(previous, input);
        boolean sameMembers = input.members().equals(previous.living());
        boolean unsettled =
                !settings.settleDelay().isZero() && (!sameMembers || (previous.settling() && !input.settled()));

        Placement placement = new Placement(previous, settings, seating);
        placement.applyPins();
        placement.keepStandIns(sameMembers);
        BiFunction<Seating, Placement, Quotas> quotas = settings.frozen() || unsettled ? Quotas::calm : Quotas::fair;
        placement.reach(quotas.apply(seating, placement));
        if (!input.handOffs().isEmpty()) {
            HandOffs.apply(input.handOffs(), placement, seating);
            // A stand-in counts like a pin, so one that began or ended has changed the quotas.
            placement.reach(quotas.apply(seating, placement));
        }
        // With nothing held back there is nothing to wait for.
        boolean settling = unsettled && !Quotas.fair(seating, placement).areMet();
        return new Plan(previous.epoch() + 1, settings, seating.members(), settling, placement.toAssignment());
    }
}
