package dev.leasehold.service.rest;

import com.google.common.base.Suppliers;
import dev.leasehold.service.problem.Problem;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.jaxrs2.Reader;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The API's description, read from the resources themselves when it is first asked for. */
@Path("/openapi.json")
@Produces(MediaType.APPLICATION_JSON)
public final class OpenApiResource {
    private final Supplier<String> document;

    public OpenApiResource(List<Object> resources) {
        document = Suppliers.memoize(() -> io.swagger.v3.core.util.Json.pretty(describe(resources)));
    }

    @GET
    public String get() {
        return document.get();
    }

    private static OpenAPI describe(List<Object> resources) {
        Components components = new Components()
                .addSecuritySchemes(
                        "token",
                        new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"));
        ModelConverters.getInstance().read(Problem.class).forEach(components::addSchemas);
        OpenAPI api = new Reader(new OpenAPI()
                        .info(new Info().title("Leasehold").version("1"))
                        .components(components)
                        .addSecurityItem(new SecurityRequirement().addList("token")))
                .read(resources.stream().<Class<?>>map(Object::getClass).collect(Collectors.toSet()));
        api.getPaths()
                .values()
                .forEach(path -> path.readOperations().forEach(operation -> addProblem(operation.getResponses())));
        return api;
    }

    /** The reader files a method's return type under "default", which is where errors belong. */
    private static void addProblem(ApiResponses responses) {
        ApiResponse success = responses.remove(ApiResponses.DEFAULT);
        if (success != null) {
            responses.addApiResponse("2XX", success.description("Done"));
        }
        var problem = new io.swagger.v3.oas.models.media.MediaType().schema(new Schema<>().$ref("Problem"));
        responses.addApiResponse(
                ApiResponses.DEFAULT,
                new ApiResponse()
                        .description("Refused or failed; the detail says why")
                        .content(new Content().addMediaType(Problem.MEDIA_TYPE, problem)));
    }
}
