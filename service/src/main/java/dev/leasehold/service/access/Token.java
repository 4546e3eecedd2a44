package dev.leasehold.service.access;

import jakarta.validation.constraints.NotNull;

/**
 * A bearer token.
 *
 * @param name who holds it; recorded with each change
 * @param secret what the holder sends
 */
public record Token(
        @NotNull String name, @NotNull Role role, @NotNull String secret) {
    /** What a token allows. */
    public enum Role {
        READ,
        ADMIN
    }

    @Override
    public String toString() {
        return name;
    }
}
