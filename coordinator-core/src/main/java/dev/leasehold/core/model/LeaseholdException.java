package dev.leasehold.core.model;

import org.jspecify.annotations.Nullable;

/** An operation could not be done. The message names the cause and is fit to show to a person. */
public final class LeaseholdException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What a caller can do about it. */
    public enum Kind {
        /** The group, or something in it, does not exist. */
        NOT_FOUND,
        /** The group's present state forbids the operation. */
        CONFLICT,
        /** The store did not answer; trying again may help. */
        UNAVAILABLE,
        /** The store refused these credentials. */
        DENIED,
        /** The stored data is damaged or in a newer format. */
        UNREADABLE
    }

    private final Kind kind;

    public LeaseholdException(Kind kind, String message) {
        this(kind, message, null);
    }

    public LeaseholdException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
