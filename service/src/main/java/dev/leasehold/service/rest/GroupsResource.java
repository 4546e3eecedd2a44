package dev.leasehold.service.rest;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.HistoryItem;
import dev.leasehold.admin.HistoryQuery;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.service.view.Overview;
import dev.leasehold.service.view.Snapshot;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** Reading groups. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class GroupsResource {
    private final View view;
    private final Streams streams;

    /** Only the times since the agents' renewals age within a snapshot, so clients that ask together share an answer. */
    private final Cache<Snapshot, Listing> recent = CacheBuilder.newBuilder()
            .weakKeys()
            .expireAfterWrite(Duration.ofMillis(100))
            .build();

    public GroupsResource(View view, Streams streams) {
        this.view = view;
        this.streams = streams;
    }

    @GET
    @Path("groups")
    @Operation(summary = "List the groups")
    @ApiResponse(
            responseCode = "200",
            description = "By name",
            content = @Content(array = @ArraySchema(schema = @Schema(implementation = Overview.class))))
    public Response listGroups(@QueryParam("state") @Nullable GroupState state, @Context ContainerRequest request) {
        view.requireLoaded();
        return Documents.of(
                view.groups().stream()
                        .map(WatchedGroup::overview)
                        .filter(group -> state == null || group.state() == state)
                        .toList(),
                request);
    }

    @GET
    @Path("groups/{group}")
    @Operation(summary = "Describe a group, as `group describe --json` does")
    @ApiResponse(
            responseCode = "200",
            description = "The group",
            content = @Content(schema = @Schema(implementation = GroupDescription.class)))
    public Response describeGroup(@PathParam("group") String name, @Context ContainerRequest request) {
        WatchedGroup group = view.group(name);
        Snapshot snapshot = group.snapshot();
        Listing listing = view.trouble().isPresent() ? null : recent.getIfPresent(snapshot);
        if (listing == null) {
            Map<String, @Nullable Object> head = Listing.head(view, group, snapshot);
            listing = new Listing(head, snapshot.slices());
            if (!head.containsKey("staleSeconds")) {
                recent.put(snapshot, listing);
            }
        }
        return listing.answer(view, group, request);
    }

    @GET
    @Path("groups/{group}/agents")
    @Operation(summary = "List a group's agents")
    @ApiResponse(
            responseCode = "200",
            description = "Oldest first",
            content = @Content(array = @ArraySchema(schema = @Schema(implementation = AgentDescription.class))))
    public Response listAgents(@PathParam("group") String name, @Context ContainerRequest request) {
        WatchedGroup group = view.group(name);
        return Documents.of(group.agents(group.snapshot()), request);
    }

    @GET
    @Path("groups/{group}/history")
    @Operation(summary = "The changes of a group's plan, newest first; `before` takes an epoch, for paging")
    @ApiResponse(
            responseCode = "200",
            description = "Newest first",
            content = @Content(array = @ArraySchema(schema = @Schema(implementation = HistoryItem.class))))
    public Response listHistory(
            @PathParam("group") String name,
            @QueryParam("partition") @Nullable String partition,
            @QueryParam("agent") @Nullable String agent,
            @QueryParam("before") @Nullable Long before,
            @QueryParam("limit") @DefaultValue("50") @Min(1) @Max(Limits.HISTORY_ENTRIES) int limit,
            @Context ContainerRequest request) {
        HistoryQuery query = new HistoryQuery(partition, agent, requireNonNullElse(before, Long.MAX_VALUE), limit);
        return Documents.of(view.reader().group(name).history(query), request);
    }

    @GET
    @Path("groups/{group}/lag")
    @Operation(summary = "The group's lag over the last 15 minutes, as far as this instance has seen it")
    public List<WatchedGroup.LagSample> listLag(@PathParam("group") String name) {
        return view.group(name).lag();
    }

    @GET
    @Path("groups/{group}/wait")
    @Operation(summary = "Wait until a group is STABLE, with so many agents if given; 409 if the time runs out")
    public Overview waitForGroup(
            @PathParam("group") String name,
            @QueryParam("agents") @Min(0) @Max(Limits.AGENTS) @Nullable Integer agents,
            @QueryParam("timeoutSeconds") @DefaultValue("25") @Min(0) @Max(300) int timeoutSeconds)
            throws IOException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
        AtomicReference<Overview> reached = new AtomicReference<>();
        streams.follow(() -> {
            Snapshot now = view.group(name).snapshot();
            if (view.trouble().isEmpty() && now.description().summarize().isSettledWith(agents)) {
                reached.set(now.overview());
            }
            return reached.get() == null && System.nanoTime() - deadline < 0;
        });
        Overview last = view.group(name).overview();
        return Optional.ofNullable(reached.get())
                .orElseThrow(() -> new LeaseholdException(
                        LeaseholdException.Kind.CONFLICT,
                        "gave up after " + timeoutSeconds + " s: "
                                + view.trouble()
                                        .orElse(name + " is " + last.state() + " with " + last.agents() + " agents")));
    }
}
