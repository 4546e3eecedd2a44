package dev.leasehold.service.rest;

import dev.leasehold.service.access.Caller;
import dev.leasehold.service.access.Token;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;

/** Tells a client what it may do. */
@Path("/api/v1/session")
@Produces(MediaType.APPLICATION_JSON)
public final class SessionResource {
    private final boolean demo;

    /** The caller, and whether this instance is the demo. */
    public record Session(String name, Token.Role role, boolean demo) {}

    public SessionResource(boolean demo) {
        this.demo = demo;
    }

    @GET
    @Operation(summary = "Who the caller is")
    public Session describeSession(@Context SecurityContext security) {
        Caller caller = Caller.of(security);
        return new Session(caller.name(), caller.role(), demo);
    }
}
