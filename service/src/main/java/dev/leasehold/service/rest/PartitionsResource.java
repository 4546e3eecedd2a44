package dev.leasehold.service.rest;

import com.google.common.collect.Lists;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.json.Json;
import dev.leasehold.service.view.Condition;
import dev.leasehold.service.view.Slice;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import io.swagger.v3.oas.annotations.Operation;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** Reading a large group a part at a time. */
@Path("/api/v1/groups/{group}/partitions")
@Produces(MediaType.APPLICATION_JSON)
public final class PartitionsResource {
    private final View view;

    /**
     * One page of the partitions that match.
     *
     * @param total how many match, on all pages
     * @param next the value of {@code after} for the next page, or null on the last
     */
    public record Page(
            int total,
            List<PartitionDescription> partitions,
            @Nullable Integer next) {}

    public PartitionsResource(View view) {
        this.view = view;
    }

    @GET
    @Operation(summary = "Filter and page a group's partitions")
    @ApiResponse(
            responseCode = "200",
            description = "By number",
            content = @Content(schema = @Schema(implementation = Page.class)))
    public Response listPartitions(
            @PathParam("group") String group,
            @QueryParam("owner") @Nullable String owner,
            @QueryParam("name") @Nullable String name,
            @QueryParam("condition") @Nullable Condition condition,
            @QueryParam("after") @DefaultValue("-1") int after,
            @QueryParam("limit") @DefaultValue("1000") @Min(1) @Max(10_000) int limit,
            @Context ContainerRequest request) {
        WatchedGroup watched = view.group(group);
        List<PartitionDescription> matches = watched.snapshot().description().partitions().stream()
                .filter(partition -> owner == null || owner.equals(partition.owner()))
                .filter(partition -> name == null || name.equals(partition.name()))
                .filter(partition -> condition == null || condition.holdsFor(partition))
                .toList();
        List<PartitionDescription> rest = matches.stream()
                .filter(partition -> partition.partition() > after)
                .toList();
        Integer next = rest.size() > limit ? rest.get(limit - 1).partition() : null;
        Page page = new Page(matches.size(), rest.subList(0, Math.min(limit, rest.size())), next);
        Map<String, @Nullable Object> head = Json.fields(page);
        head.remove("partitions");
        return new Listing(head, Slice.of(page.partitions(), List.of())).answer(view, watched, request);
    }

    @GET
    @Path("{number}")
    @Operation(summary = "Describe one partition")
    public PartitionDescription describePartition(@PathParam("group") String name, @PathParam("number") int number) {
        WatchedGroup group = view.group(name);
        List<PartitionDescription> all = group.snapshot().description().partitions();
        int index = Collections.binarySearch(Lists.transform(all, PartitionDescription::partition), number);
        if (index < 0) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND, "group \"" + name + "\" has no partition " + number);
        }
        return group.makeWhole(List.of(all.get(index))).get(0);
    }
}
