package dev.leasehold.service.monitoring;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.service.view.View;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;

/** Probes. They need no token, so they say nothing about the ensemble or its groups. */
@Path("/health")
@Produces(MediaType.APPLICATION_JSON)
public final class HealthResource {
    private final View view;

    public HealthResource(View view) {
        this.view = view;
    }

    @GET
    @Path("live")
    @Operation(summary = "Whether the process serves; needs no token")
    public Map<String, String> live() {
        return Map.of("status", "live");
    }

    @GET
    @Path("ready")
    @Operation(summary = "Whether the answers are current; needs no token")
    public Map<String, String> ready() {
        if (view.trouble().isPresent()) {
            throw new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, "not in touch with ZooKeeper");
        }
        return Map.of("status", "ready");
    }
}
