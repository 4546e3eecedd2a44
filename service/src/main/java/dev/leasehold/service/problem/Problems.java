package dev.leasehold.service.problem;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Throwables;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.json.Json;
import io.dropwizard.jersey.validation.ConstraintMessage;
import io.dropwizard.jersey.validation.JerseyViolationException;
import jakarta.validation.ValidationException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.glassfish.jersey.server.ParamException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns exceptions into problems. */
public final class Problems implements Feature {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    @Override
    public boolean configure(FeatureContext context) {
        // Jersey and Jackson have mappers of their own for the narrower types, which would win over the general one.
        context.register(new Mapper<Throwable>() {});
        context.register(new Mapper<ValidationException>() {});
        context.register(new Mapper<JsonProcessingException>() {});
        return true;
    }

    /** For what Jetty refuses before any resource sees it, such as a malformed path. */
    public static boolean answerForJetty(
            org.eclipse.jetty.server.Request request, org.eclipse.jetty.server.Response response, Callback done) {
        int status = response.getStatus();
        Object message = status < 500 ? request.getAttribute(ErrorHandler.ERROR_MESSAGE) : null;
        response.getHeaders().put("Content-Type", Problem.MEDIA_TYPE);
        response.write(
                true,
                ByteBuffer.wrap(Json.bytes(Problem.of(status, Objects.toString(message, "the request failed")))),
                done);
        return true;
    }

    private static Problem explain(Throwable error) {
        if (error instanceof LeaseholdException known) {
            return Problem.of(statusOf(known.kind()), known.getMessage());
        } else if (error instanceof JerseyViolationException invalid) {
            return Problem.of(
                    400,
                    invalid.getConstraintViolations().stream()
                            .map(violation -> ConstraintMessage.getMessage(violation, invalid.getInvocable()))
                            .sorted()
                            .collect(Collectors.joining("; ")));
        } else if (error instanceof JsonProcessingException malformed) {
            return Problem.of(400, JsonBodies.explain(malformed, "the body"));
        } else if (error instanceof ParamException malformed) {
            return Problem.of(
                    400,
                    "the parameter \"" + malformed.getParameterName() + "\" is malformed: "
                            + Throwables.getRootCause(malformed).getMessage());
        } else if (error instanceof WebApplicationException web) {
            return Problem.of(web.getResponse().getStatus(), explain(web));
        } else if (error instanceof IllegalArgumentException illegal) {
            return Problem.of(400, String.valueOf(illegal.getMessage()));
        } else if (error instanceof IOException) {
            return Problem.of(400, "the request was cut short");
        }
        LOG.error("A request failed", error);
        return Problem.of(500, "the request failed unexpectedly; the service's log says why");
    }

    private static String explain(WebApplicationException error) {
        if (error instanceof jakarta.ws.rs.NotFoundException) {
            return "there is no such route; /openapi.json lists them";
        } else if (error instanceof jakarta.ws.rs.NotAllowedException) {
            return "this route takes only "
                    + String.join(", ", new TreeSet<>(error.getResponse().getAllowedMethods()));
        } else if (error instanceof jakarta.ws.rs.NotSupportedException) {
            return "send the body with \"Content-Type: application/json\"";
        }
        return String.valueOf(error.getMessage());
    }

    private static int statusOf(LeaseholdException.Kind kind) {
        return switch (kind) {
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case UNAVAILABLE -> 503;
            case DENIED, UNREADABLE -> 502; // Between the service and ZooKeeper, and not the client's doing.
        };
    }

    private abstract static class Mapper<E extends Throwable> implements ExceptionMapper<E> {
        @Override
        public Response toResponse(E error) {
            Problem problem = explain(error);
            Response.ResponseBuilder response = error instanceof WebApplicationException web
                    ? Response.fromResponse(web.getResponse())
                    : Response.noContent();
            return response.status(problem.status())
                    .encoding(null)
                    .type(Problem.MEDIA_TYPE)
                    .entity(Json.bytes(problem))
                    .build();
        }
    }
}
