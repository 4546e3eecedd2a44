package dev.leasehold.admin;

import static com.google.common.base.Preconditions.checkArgument;

import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Pin;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An operator's change to a group, for {@link GroupAdmin} to preview or apply. Immutable. Applying one again changes
 * nothing, except for {@link #release}.
 *
 * <p>A partition is given by its name in a group of named partitions, and otherwise by its number as text.
 */
public final class Operation {
    private final Consumer<Draft> edit;

    private Operation(Consumer<Draft> edit) {
        this.edit = edit;
    }

    /** Moves everything off the agent, pins included, and gives its id nothing more, also after a restart. */
    public static Operation drain(String agent) {
        Limits.checkAgentId(agent);
        return new Operation(draft -> draft.drain(agent, true));
    }

    public static Operation undrain(String agent) {
        Limits.checkAgentId(agent);
        return new Operation(draft -> draft.drain(agent, false));
    }

    /**
     * Keeps the partition on the agent. While that agent is gone or drained another works it, unless the pin is {@code
     * strict}: then nobody does.
     */
    public static Operation pin(String partition, String agent, boolean strict) {
        Pin pin = new Pin(Limits.checkAgentId(agent), strict);
        return new Operation(draft -> draft.pin(partition, pin));
    }

    public static Operation unpin(String partition) {
        return new Operation(draft -> draft.unpin(partition));
    }

    /** Has the partition released, and keeps it unowned. */
    public static Operation pause(String partition) {
        return new Operation(draft -> draft.pause(partition, true));
    }

    public static Operation resume(String partition) {
        return new Operation(draft -> draft.pause(partition, false));
    }

    /** Hands the partition to another agent, which gives one back if the shares would otherwise be unfair. */
    public static Operation release(String partition) {
        return new Operation(draft -> draft.release(partition));
    }

    /** Holds back moves that only improve fairness. Failover and operators' orders still move partitions. */
    public static Operation freeze() {
        return new Operation(draft -> draft.freeze(true));
    }

    public static Operation unfreeze() {
        return new Operation(draft -> draft.freeze(false));
    }

    /** Sets the delays that {@link GroupSpec} describes. Zero turns one off, and null leaves it as it is. */
    public static Operation setDelays(@Nullable Duration restartGrace, @Nullable Duration settleDelay) {
        checkArgument(restartGrace != null || settleDelay != null, "give a restart grace, a settle delay or both");
        return new Operation(draft -> draft.setDelays(restartGrace, settleDelay));
    }

    /**
     * Gives a numbered group without a stream so many partitions. Those that go are released in order, and find their
     * checkpoints again if they return.
     */
    public static Operation resize(int partitions) {
        Limits.checkPartitionCount(partitions);
        return new Operation(draft -> draft.resize(partitions));
    }

    /** Adds named partitions, all or none. A name that was removed finds its checkpoint again. */
    public static Operation add(Collection<String> names) {
        List<String> distinct = checkNames(names);
        return new Operation(draft -> draft.add(distinct));
    }

    /** Removes named partitions, all or none. They are released in order. */
    public static Operation remove(Collection<String> names) {
        List<String> distinct = checkNames(names);
        return new Operation(draft -> draft.remove(distinct));
    }

    void edit(Draft draft) {
        edit.accept(draft);
    }

    private static List<String> checkNames(Collection<String> names) {
        checkArgument(!names.isEmpty(), "give at least one partition name");
        List<String> distinct =
                names.stream().map(Limits::checkPartitionName).distinct().toList();
        Limits.checkPartitionCount(distinct.size());
        return distinct;
    }
}
