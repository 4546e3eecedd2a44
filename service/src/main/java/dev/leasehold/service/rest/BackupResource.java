package dev.leasehold.service.rest;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.service.access.Caller;
import dev.leasehold.service.problem.JsonBodies;
import dev.leasehold.service.view.View;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Exporting and importing groups. These go to ZooKeeper itself, because a backup must never be stale. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class BackupResource {
    /** A missing token or checkpoint must not pass for a zero or a null. */
    private static final ObjectReader WHOLE_EXPORT = JsonBodies.mapper()
            .readerFor(GroupExport.class)
            .with(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

    private final View view;
    private final Admin admin;

    /** Every lease in the new group gets a token above {@code tokenFloor}. */
    public record Imported(String group, long tokenFloor) {}

    public BackupResource(View view, Admin admin) {
        this.view = view;
        this.admin = admin;
    }

    @GET
    @Path("groups/{group}/export")
    @Operation(summary = "A backup of a group's settings and checkpoints")
    public GroupExport exportGroup(@PathParam("group") String name) {
        view.requireRoomForCheckpoints(name);
        return admin.group(name).export();
    }

    @POST
    @Path("groups/{group}/seal")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "End all work on a group here for good, and export it for a move")
    public GroupExport sealGroup(
            @PathParam("group") String name,
            @Context SecurityContext security,
            OperationsResource.@Nullable EmptyOrder body)
            throws InterruptedException {
        view.requireRoomForCheckpoints(name);
        GroupExport export = admin.group(name).sealAndExport(Caller.of(security).name());
        view.catchUp();
        return export;
    }

    @POST
    @Path("groups/{group}/import")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(
            summary = "Create a group from an export",
            requestBody =
                    @RequestBody(
                            required = true,
                            content = @Content(schema = @Schema(implementation = GroupExport.class))))
    public Imported importGroup(@PathParam("group") String name, InputStream body) throws IOException {
        GroupExport export = WHOLE_EXPORT.readValue(body);
        checkArgument(export != null, "the body must be one JSON object");
        long floor = admin.group(name).importFrom(export);
        view.catchUp();
        return new Imported(name, floor);
    }
}
