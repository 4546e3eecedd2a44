package dev.leasehold.records;

import org.jspecify.annotations.Nullable;

/** The input cannot be read as it stands. */
public final class BadRecordException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadRecordException(long line, @Nullable String problem) {
        super("line " + line + ": " + problem);
    }
}
