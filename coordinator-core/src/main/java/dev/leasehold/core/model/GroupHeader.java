package dev.leasehold.core.model;

/**
 * What outlives a group's deletion, and what lets anyone finish a creation or deletion that was cut short.
 *
 * @param generation grows each time the name is created again, so that a late write never reaches the new group
 * @param tokenFloor no token given out under this name before the present generation is higher
 * @param initial the settings that the group starts with; of a deleted one, at most the stream that still keeps
 *     events for it
 */
public record GroupHeader(Stage stage, int generation, long tokenFloor, Settings initial) {
    /** The order is part of the stored format: append only. */
    public enum Stage {
        CREATING,
        READY,
        DELETING,
        DELETED,
        /** Its records come from a file, so only another import can finish it. */
        IMPORTING,
        /** It has moved elsewhere: it can be read and deleted, and nobody can join. */
        SEALED
    }

    /** Whether the group's plan and records are all there to be read. */
    public boolean isComplete() {
        return stage == Stage.READY || stage == Stage.SEALED;
    }

    public GroupHeader at(Stage next) {
        return new GroupHeader(next, generation, tokenFloor, initial);
    }
}
