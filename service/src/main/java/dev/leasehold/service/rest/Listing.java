package dev.leasehold.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.Json;
import dev.leasehold.service.view.Slice;
import dev.leasehold.service.view.Snapshot;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** A JSON object that ends with its list of partitions, spliced from slices. */
final class Listing {
    private static final Fragment END = new Fragment("]}");

    private final Fragment start;
    private final List<Slice> slices;
    private final String tag;

    Listing(Map<String, @Nullable Object> head, List<Slice> slices) {
        String fields = Json.text(head);
        this.slices = slices;
        start = new Fragment(fields.substring(0, fields.length() - 1) + ",\"partitions\":[");
        // The tag is weak: it leaves out the time since each renewal, which is never the same twice.
        Hasher hasher =
                Hashing.murmur3_128().newHasher().putString(fields.replaceAll("\"renewedMillisAgo\":\\d+", ""), UTF_8);
        slices.forEach(slice -> hasher.putBytes(slice.json().hash().asBytes()));
        tag = hasher.hash().toString();
    }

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

    /** With the checkpoints as the view holds them. */
    List<Fragment> fromMemory() {
        return Lists.newArrayList(splice(Slice::json));
    }

    /** With whole checkpoints. Those that the view has shortened are read a slice at a time, as the client takes them. */
    Response answer(View view, WatchedGroup group, ContainerRequest request) {
        if (slices.stream().noneMatch(Slice::isShortened)) {
            return Documents.of(fromMemory(), tag, request);
        }
        view.requireCurrent();
        return Documents.streamed(splice(slice -> slice.json(group::makeWhole)), tag, request);
    }

    private Iterable<Fragment> splice(Function<Slice, Fragment> json) {
        return Iterables.concat(List.of(start), Iterables.transform(slices, json::apply), List.of(END));
    }
}
