package dev.leasehold.service.rest;

import static java.util.Objects.requireNonNull;

import dev.leasehold.service.access.Caller;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import org.jspecify.annotations.Nullable;

/** What every change of a group has: the group, who asks, and whether it is only to be previewed. Jersey fills it in. */
public final class Order {
    @PathParam("group")
    String group = "";

    @QueryParam("dryRun")
    boolean dryRun;

    @Context
    @Nullable
    SecurityContext security;

    String actor() {
        return Caller.of(requireNonNull(security)).name();
    }
}
