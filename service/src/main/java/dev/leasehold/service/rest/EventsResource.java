package dev.leasehold.service.rest;

import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.FragmentWriter;
import dev.leasehold.json.Json;
import dev.leasehold.service.view.Overview;
import dev.leasehold.service.view.Snapshot;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/**
 * Server-sent events. Nothing is queued for a client: each event is the difference between what it was last sent and
 * the present, so a slow one gets fewer events and a new one needs no replay.
 */
@Path("/api/v1")
@Produces(MediaType.SERVER_SENT_EVENTS)
public final class EventsResource {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(900);
    private static final Fragment END_OF_EVENT = new Fragment("\n\n");

    private final View view;
    private final Streams streams;

    private record Event(String name, List<Fragment> data) {
        static Event of(String name, Object document) {
            return new Event(name, List.of(new Fragment(Json.text(document))));
        }
    }

    /** What one client is sent. */
    private interface Feed {
        /** The next event, or null if nothing changed and none is {@code due}. */
        @Nullable
        Event next(boolean due);
    }

    private record Groups(List<Overview> groups, @Nullable Double staleSeconds) {}

    public EventsResource(View view, Streams streams) {
        this.view = view;
        this.streams = streams;
    }

    @GET
    @Path("events")
    @Operation(summary = "Follow the list of groups: a `groups` event on each change, and each second")
    public Response followGroups(@Context ContainerRequest request) {
        view.requireLoaded();
        AtomicReference<List<Overview>> sent = new AtomicReference<>();
        return stream(request, due -> {
            List<Overview> groups =
                    view.groups().stream().map(WatchedGroup::overview).toList();
            boolean changed = !groups.equals(sent.getAndSet(groups));
            return changed || due ? Event.of("groups", new Groups(groups, view.staleSeconds())) : null;
        });
    }

    @GET
    @Path("groups/{group}/events")
    @Operation(
            summary =
                    "Follow a group: a `snapshot` event with its document, then `change` events with only the partitions that changed")
    public Response followGroup(@PathParam("group") String name, @Context ContainerRequest request) {
        view.group(name).snapshot();
        AtomicReference<Snapshot> sent = new AtomicReference<>();
        return stream(request, due -> {
            WatchedGroup group = view.group(name);
            Snapshot now = group.snapshot();
            Snapshot before = sent.getAndSet(now);
            if (now.equals(before) && !due) {
                return null;
            }
            Map<String, @Nullable Object> head = Listing.head(view, group, now);
            Optional<List<PartitionDescription>> changed = before == null ? Optional.empty() : now.changesSince(before);
            // Past a point the whole document is cheaper, since all clients share its bytes.
            if (changed.isEmpty()
                    || changed.get().size() > Math.max(1_000, now.overview().partitions() / 3)) {
                return new Event("snapshot", new Listing(head, now.slices()).fromMemory());
            }
            head.put("partitions", changed.get());
            return Event.of("change", head);
        });
    }

    private Response stream(ContainerRequest request, Feed feed) {
        if (request.getMethod().equals("HEAD")) {
            return Response.ok().build();
        }
        boolean gzip = Documents.acceptsGzip(request);
        return Documents.encoded(gzip, out -> {
                    // Made on first use: nothing may be written before the stream is known to have a place.
                    Client client = new Client(feed, out, gzip);
                    streams.follow(client::serve);
                    client.writer().finish();
                })
                .header("X-Accel-Buffering", "no")
                .build();
    }

    private static final class Client {
        private final Feed feed;
        private final OutputStream out;
        private final boolean gzip;
        private @Nullable FragmentWriter writer;
        private long sentNanos;

        Client(Feed feed, OutputStream out, boolean gzip) {
            this.feed = feed;
            this.out = out;
            this.gzip = gzip;
        }

        boolean serve() throws IOException {
            try {
                Event event = feed.next(System.nanoTime() - sentNanos > QUIET_NANOS);
                if (event != null) {
                    send(event);
                }
                return true;
            } catch (LeaseholdException gone) {
                send(Event.of("gone", Map.of("detail", gone.getMessage())));
                return false;
            }
        }

        FragmentWriter writer() throws IOException {
            if (writer == null) {
                writer = new FragmentWriter(out, gzip);
            }
            return writer;
        }

        private void send(Event event) throws IOException {
            writer().write(List.of(new Fragment("event: " + event.name() + "\ndata: ")));
            writer().write(event.data());
            writer().write(List.of(END_OF_EVENT));
            out.flush();
            sentNanos = System.nanoTime();
        }
    }
}
