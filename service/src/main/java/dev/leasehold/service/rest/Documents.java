package dev.leasehold.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.FragmentWriter;
import dev.leasehold.json.Json;
import dev.leasehold.service.view.Snapshot;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.QuotedQualityCSV;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** Builds answers: with an ETag that depends on the content alone, so that all instances agree on it, and gzip. */
final class Documents {
    private static final Fragment COMMA = new Fragment(",");
    private static final Fragment END = new Fragment("]}");

    private record Tagged(List<Fragment> document, String hash) {}

    /** Only the times since the agents' renewals age within a snapshot, so clients that ask together share an answer. */
    private static final Cache<Snapshot, Tagged> RECENT = CacheBuilder.newBuilder()
            .weakKeys()
            .expireAfterWrite(Duration.ofMillis(100))
            .build();

    private Documents() {}

    /** The group's document without its partitions. */
    static Map<String, @Nullable Object> head(View view, WatchedGroup group, Snapshot snapshot) {
        Map<String, @Nullable Object> head = Json.fields(snapshot.description());
        head.remove("partitions");
        head.put("agents", group.agents(snapshot));
        Double stale = view.staleSeconds();
        if (stale != null) {
            head.put("staleSeconds", stale);
        }
        return head;
    }

    /** The group's whole document. */
    static List<Fragment> whole(Map<String, @Nullable Object> head, Snapshot snapshot) {
        String fields = Json.text(head);
        List<Fragment> document = new ArrayList<>();
        document.add(new Fragment(fields.substring(0, fields.length() - 1) + ",\"partitions\":["));
        for (Snapshot.Slice slice : snapshot.slices()) {
            if (document.size() > 1) {
                document.add(COMMA);
            }
            document.add(slice.json().get());
        }
        document.add(END);
        return document;
    }

    static Response group(View view, WatchedGroup group, Snapshot snapshot, ContainerRequest request) {
        Tagged tagged = view.trouble().isPresent() ? null : RECENT.getIfPresent(snapshot);
        if (tagged == null) {
            Map<String, @Nullable Object> head = head(view, group, snapshot);
            tagged = tagged(head, snapshot);
            if (!head.containsKey("staleSeconds")) {
                RECENT.put(snapshot, tagged);
            }
        }
        return answer(tagged.document(), tagged.hash(), request);
    }

    private static Tagged tagged(Map<String, @Nullable Object> head, Snapshot snapshot) {
        // The tag is weak: it leaves out the time since each renewal, which is never the same twice.
        Hasher tag = Hashing.murmur3_128()
                .newHasher()
                .putString(Json.text(head).replaceAll("\"renewedMillisAgo\":\\d+", ""), UTF_8);
        snapshot.slices()
                .forEach(slice -> tag.putBytes(slice.json().get().hash().asBytes()));
        return new Tagged(whole(head, snapshot), tag.hash().toString());
    }

    static Response of(Object document, ContainerRequest request) {
        Fragment json = new Fragment(Json.text(document));
        return answer(List.of(json), json.hash().toString(), request);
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

    private static Response answer(List<Fragment> document, String hash, ContainerRequest request) {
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
                .tag(tag)
                .build();
    }
}
