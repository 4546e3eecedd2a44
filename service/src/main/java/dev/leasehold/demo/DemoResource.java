package dev.leasehold.demo;

import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The demo's controls. Only {@code leasehold demo} has them. Each answers with the state that it left. */
@Path("/api/v1/demo")
@Produces(MediaType.APPLICATION_JSON)
public final class DemoResource {
    private final Fleet fleet;

    /** What to change; null leaves a setting as it is. */
    public record DemoSettings(
            Fleet.@Nullable Strategy strategy, @Nullable Boolean jammed) {}

    public DemoResource(Fleet fleet) {
        this.fleet = fleet;
    }

    @GET
    public Fleet.State describeDemo() {
        return fleet.state();
    }

    @POST
    @Path("add")
    public Fleet.State addAgent() {
        fleet.add();
        return fleet.state();
    }

    @POST
    @Path("stop")
    public Fleet.State stopAgent() {
        fleet.stop();
        return fleet.state();
    }

    @POST
    @Path("crash")
    public Fleet.State crashAgent() {
        fleet.crash();
        return fleet.state();
    }

    @POST
    @Path("settings")
    @Consumes(MediaType.APPLICATION_JSON)
    public Fleet.State changeDemo(@NotNull DemoSettings settings) {
        Optional.ofNullable(settings.strategy()).ifPresent(fleet::use);
        Optional.ofNullable(settings.jammed()).ifPresent(fleet::jam);
        return fleet.state();
    }
}
