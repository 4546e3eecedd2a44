package dev.leasehold.service;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The dashboard's files, from the jar. They hold no data, and need no token. */
@Path("/")
public final class DashboardResource {
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    @GET
    public Response page() throws IOException {
        return asset("index", "html");
    }

    @GET
    @Path("assets/{name: [a-z-]+}.{type: html|css|js|svg}")
    public Response asset(@PathParam("name") String name, @PathParam("type") String type) throws IOException {
        try (InputStream file = DashboardResource.class.getResourceAsStream("/dashboard/" + name + "." + type)) {
            if (file == null) {
                throw new NotFoundException();
            }
            return Response.ok(file.readAllBytes(), TYPES.get(type) + ";charset=utf-8")
                    .build();
        }
    }
}
