package dev.leasehold.source;

import org.jspecify.annotations.Nullable;

/** A source could not do what was asked. */
public final class SourceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean inDoubt;

    /** A refusal: nothing was changed. */
    public SourceException(String message) {
        this(message, null, false);
    }

    public SourceException(String message, @Nullable Throwable cause, boolean inDoubt) {
        super(message, cause);
        this.inDoubt = inDoubt;
    }

    /** Whether some or all of a write may have been applied, for instance because only the reply was lost. */
    public boolean inDoubt() {
        return inDoubt;
    }
}
