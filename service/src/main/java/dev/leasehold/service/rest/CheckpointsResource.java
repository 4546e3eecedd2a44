package dev.leasehold.service.rest;

import dev.leasehold.core.store.Store;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.service.view.View;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Setting checkpoints. It takes no source: a client must not be able to make the service connect anywhere. */
@Path("/api/v1/groups/{group}/checkpoints")
@Produces(MediaType.APPLICATION_JSON)
@Consumes(MediaType.APPLICATION_JSON)
public final class CheckpointsResource {
    private final View view;
    private final Store.Connector store;

    /** Without a partition it is for all of them. */
    public record CheckpointOrder(
            @Nullable String partition, @NotNull String to) {}

    /** The checkpoints before and after. */
    public record CheckpointOutcome(String group, boolean dryRun, List<CheckpointReset.Change> partitions) {}

    public CheckpointsResource(View view, Store.Connector store) {
        this.view = view;
        this.store = store;
    }

    @POST
    @Operation(summary = "Set checkpoints, as `checkpoint set` does")
    public CheckpointOutcome setCheckpoints(@BeanParam Order order, @NotNull @Valid CheckpointOrder body)
            throws InterruptedException {
        if (body.partition() == null) {
            view.requireRoomForCheckpoints(order.group);
        }
        try (CheckpointReset reset = new CheckpointReset(store, order.group)) {
            List<CheckpointReset.Change> changes = reset.plan(body.partition(), body.to(), null);
            if (!order.dryRun) {
                reset.apply(changes, null, order.actor());
                view.catchUp();
            }
            return new CheckpointOutcome(order.group, order.dryRun, changes);
        }
    }
}
