package dev.leasehold.service.rest;

import com.google.common.base.Strings;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.FragmentWriter;
import dev.leasehold.json.Json;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import org.eclipse.jetty.http.QuotedQualityCSV;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** Builds answers: with an ETag that depends on the content alone, so that all instances agree on it, and gzip. */
final class Documents {
    private Documents() {}

    static Response of(Object document, ContainerRequest request) {
        Fragment json = new Fragment(Json.text(document));
        return of(List.of(json), json.hash().toString(), request);
    }

    /** A known length spares both ends the chunked encoding. */
    static Response of(List<Fragment> document, String hash, ContainerRequest request) {
        return answer(document, hash, FragmentWriter.length(document, acceptsGzip(request)), request);
    }

    /** For a document whose fragments are made as they are written. */
    static Response streamed(Iterable<Fragment> document, String hash, ContainerRequest request) {
        return answer(document, hash, null, request);
    }

    private static Response answer(
            Iterable<Fragment> document, String hash, @Nullable Long length, ContainerRequest request) {
        EntityTag tag = new EntityTag(hash, true);
        Response.ResponseBuilder unchanged = request.evaluatePreconditions(tag);
        if (unchanged != null) {
            return unchanged.build();
        }
        boolean gzip = acceptsGzip(request);
        return encoded(gzip, out -> {
                    FragmentWriter writer = new FragmentWriter(out, gzip);
                    writer.write(document);
                    writer.finish();
                })
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.CONTENT_LENGTH, length)
                .tag(tag)
                .build();
    }

    static boolean acceptsGzip(ContainerRequest request) {
        QuotedQualityCSV encodings = new QuotedQualityCSV();
        encodings.addValue(Strings.nullToEmpty(request.getHeaderString(HttpHeaders.ACCEPT_ENCODING)));
        return encodings.getValues().contains("gzip");
    }

    /** Starts an answer whose body the caller writes with a {@link FragmentWriter}. */
    static Response.ResponseBuilder encoded(boolean gzip, StreamingOutput body) {
        return Response.ok(body).encoding(gzip ? "gzip" : null).header(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
    }
}
