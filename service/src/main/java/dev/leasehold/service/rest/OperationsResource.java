package dev.leasehold.service.rest;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.Outcome;
import dev.leasehold.service.view.View;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator's orders. Agents and partitions are named in the body, because their names may hold any character,
 * slashes included.
 */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
@Consumes(MediaType.APPLICATION_JSON)
public final class OperationsResource {
    private final View view;
    private final Admin admin;

    /** An agent's id. */
    public record AgentOrder(@NotNull String agent) {}

    /** A partition's name or, in a numbered group, its number. */
    public record PartitionOrder(@NotNull String partition) {}

    /** A {@code strict} pin leaves the partition unworked while its agent is gone. */
    public record PinOrder(
            @NotNull String partition, @NotNull String agent, boolean strict) {}

    /** The new number of partitions. */
    public record ResizeOrder(@NotNull Integer partitions) {}

    /** Names of partitions. */
    public record NamesOrder(@NotNull List<@NotNull String> names) {}

    /** Null leaves a delay as it is. */
    public record DelaysOrder(
            @Nullable Long restartGraceMillis, @Nullable Long settleDelayMillis) {}

    /** Has no fields, and may be left out. It is there so that a misplaced {@code dryRun} is refused. */
    public record EmptyOrder() {}

    public OperationsResource(View view, Admin admin) {
        this.view = view;
        this.admin = admin;
    }

    @POST
    @Path("groups/{group}/drain")
    public Outcome drainAgent(@BeanParam Order order, @NotNull @Valid AgentOrder body) {
        return carryOut(order, Operation.drain(body.agent()));
    }

    @POST
    @Path("groups/{group}/undrain")
    public Outcome undrainAgent(@BeanParam Order order, @NotNull @Valid AgentOrder body) {
        return carryOut(order, Operation.undrain(body.agent()));
    }

    @POST
    @Path("groups/{group}/pin")
    public Outcome pinPartition(@BeanParam Order order, @NotNull @Valid PinOrder body) {
        return carryOut(order, Operation.pin(body.partition(), body.agent(), body.strict()));
    }

    @POST
    @Path("groups/{group}/unpin")
    public Outcome unpinPartition(@BeanParam Order order, @NotNull @Valid PartitionOrder body) {
        return carryOut(order, Operation.unpin(body.partition()));
    }

    @POST
    @Path("groups/{group}/pause")
    public Outcome pausePartition(@BeanParam Order order, @NotNull @Valid PartitionOrder body) {
        return carryOut(order, Operation.pause(body.partition()));
    }

    @POST
    @Path("groups/{group}/resume")
    public Outcome resumePartition(@BeanParam Order order, @NotNull @Valid PartitionOrder body) {
        return carryOut(order, Operation.resume(body.partition()));
    }

    @POST
    @Path("groups/{group}/release")
    public Outcome releasePartition(@BeanParam Order order, @NotNull @Valid PartitionOrder body) {
        return carryOut(order, Operation.release(body.partition()));
    }

    @POST
    @Path("groups/{group}/add")
    public Outcome addPartitions(@BeanParam Order order, @NotNull @Valid NamesOrder body) {
        return carryOut(order, Operation.add(body.names()));
    }

    @POST
    @Path("groups/{group}/remove")
    public Outcome removePartitions(@BeanParam Order order, @NotNull @Valid NamesOrder body) {
        return carryOut(order, Operation.remove(body.names()));
    }

    @POST
    @Path("groups/{group}/resize")
    public Outcome resizeGroup(@BeanParam Order order, @NotNull @Valid ResizeOrder body) {
        return carryOut(order, Operation.resize(body.partitions()));
    }

    @POST
    @Path("groups/{group}/freeze")
    public Outcome freezeGroup(@BeanParam Order order, @Nullable EmptyOrder body) {
        return carryOut(order, Operation.freeze());
    }

    @POST
    @Path("groups/{group}/unfreeze")
    public Outcome unfreezeGroup(@BeanParam Order order, @Nullable EmptyOrder body) {
        return carryOut(order, Operation.unfreeze());
    }

    @POST
    @Path("groups/{group}/delays")
    public Outcome setDelays(@BeanParam Order order, @NotNull DelaysOrder body) {
        return carryOut(
                order, Operation.setDelays(duration(body.restartGraceMillis()), duration(body.settleDelayMillis())));
    }

    private Outcome carryOut(Order order, Operation operation) {
        if (order.dryRun) {
            return view.reader().group(order.group).preview(operation);
        }
        Outcome outcome = admin.group(order.group).apply(operation, order.actor());
        view.catchUp();
        return outcome;
    }

    private static @Nullable Duration duration(@Nullable Long millis) {
        return millis == null ? null : Duration.ofMillis(millis);
    }
}
