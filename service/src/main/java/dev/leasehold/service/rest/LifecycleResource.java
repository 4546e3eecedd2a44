package dev.leasehold.service.rest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.GroupSummary;
import dev.leasehold.service.view.View;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Creating and deleting groups. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class LifecycleResource {
    private final View view;
    private final Admin admin;

    /**
     * A group to create: with so many {@code partitions}, or {@code named}.
     */
    public record NewGroup(
            @NotNull String name,
            @Nullable Integer partitions,
            boolean named,
            long restartGraceMillis,
            long settleDelayMillis) {}

    public LifecycleResource(View view, Admin admin) {
        this.view = view;
        this.admin = admin;
    }

    @POST
    @Path("groups")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Create a group")
    public Response createGroup(@NotNull @Valid NewGroup group) {
        checkArgument(group.named() == (group.partitions() == null), "give either \"partitions\" or \"named\": true");
        int partitions = requireNonNullElse(group.partitions(), 0);
        GroupSpec spec = group.named() ? GroupSpec.named() : GroupSpec.numbered(partitions);
        admin.createGroup(
                group.name(),
                spec.withRestartGrace(Duration.ofMillis(group.restartGraceMillis()))
                        .withSettleDelay(Duration.ofMillis(group.settleDelayMillis())));
        view.catchUp();
        return Response.created(URI.create("api/v1/groups/" + group.name()))
                .entity(new GroupSummary(group.name(), GroupState.EMPTY, 0, partitions, 0))
                .build();
    }

    @DELETE
    @Path("groups/{group}")
    @Operation(summary = "Delete a group that has no agents, with its checkpoints")
    public void deleteGroup(@PathParam("group") String name) {
        admin.deleteGroup(name);
        view.catchUp();
    }
}
