package dev.leasehold.service.access;

import jakarta.ws.rs.core.SecurityContext;

/** Who sent a request. Without tokens that is {@link #LOCAL}. */
public record Caller(String name, Token.Role role) implements java.security.Principal {
    static final Caller LOCAL = new Caller("local", Token.Role.ADMIN);

    public static Caller of(SecurityContext context) {
        return (Caller) context.getUserPrincipal();
    }

    @Override
    public String getName() {
        return name;
    }
}
