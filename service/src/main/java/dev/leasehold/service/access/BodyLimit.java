package dev.leasehold.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Objects;

/** Refuses a body that is too large, before anything parses it, and keeps its beginning for the audit log. */
public final class BodyLimit implements ContainerRequestFilter {
    private static final int MEBIBYTES = 1;
    private static final int IMPORT_MEBIBYTES = 64;
    private static final int EXCERPT_BYTES = 300;
    private static final String EXCERPT = BodyLimit.class.getName();

    @Override
    public void filter(ContainerRequestContext request) throws IOException {
        if (request.getMethod().equals("GET")) {
            return;
        }
        int mebibytes = request.getUriInfo().getPath().endsWith("/import") ? IMPORT_MEBIBYTES : MEBIBYTES;
        int limit = mebibytes << 20;
        byte[] body =
                request.getLength() > limit ? null : request.getEntityStream().readNBytes(limit + 1);
        if (body == null || body.length > limit) {
            throw new WebApplicationException("the body is larger than the limit of " + mebibytes + " MiB", 413);
        }
        request.setEntityStream(new ByteArrayInputStream(body));
        if (body.length > 0) {
            request.setProperty(EXCERPT, new String(body, 0, Math.min(body.length, EXCERPT_BYTES), UTF_8) + " ");
        }
    }

    static String excerpt(HttpServletRequest request) {
        return Objects.toString(request.getAttribute(EXCERPT), "");
    }
}
