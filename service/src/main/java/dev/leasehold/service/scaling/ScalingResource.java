package dev.leasehold.service.scaling;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** The number that KEDA's metrics-api scaler, or anything like it, acts on. */
@Path("/api/v1/groups/{group}/scaling")
@Produces(MediaType.APPLICATION_JSON)
public final class ScalingResource {
    private final Autoscaler autoscaler;

    public ScalingResource(Autoscaler autoscaler) {
        this.autoscaler = autoscaler;
    }

    @GET
    @Operation(summary = "How many agents the group should have, and its lag; 503 while that is unknown or stale")
    public Scaling describeScaling(@PathParam("group") String name) {
        return autoscaler.of(name);
    }
}
