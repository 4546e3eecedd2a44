package dev.leasehold.core.store;

/** One generation of a group; generation 0 reaches only the header. */
public record GroupRef(String name, int generation) {
    /** For requests that concern no one group. */
    public static final GroupRef NONE = new GroupRef("", 0);
}
