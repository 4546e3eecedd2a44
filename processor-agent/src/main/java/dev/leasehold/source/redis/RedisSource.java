package dev.leasehold.source.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.ResizableSource;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Scan;
import dev.leasehold.source.Streams;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;

/**
 * A stream in Redis. Entries have Redis's own ids, so that any client can add them. A position holds the id to read on
 * from and the count of entries so far, which gives the lag and shows whether entries were trimmed unread.
 */
public final class RedisSource implements ResizableSource {
    static final int FORMAT = 1;
    static final String KEY_FIELD = "key";
    static final String VALUE_FIELD = "value";
    static final String HEADER_PREFIX = "h:";

    private static final int PARTITIONS_PER_SCRIPT = 500;

    /** Lua can pass about 8,000 arguments to one command. */
    private static final int MAX_HEADERS = 1_000;

    private final RedisStream redis;

    /** A source with your own client settings, such as a trust store. */
    public RedisSource(HostAndPort address, JedisClientConfig config, String stream) {
        this.redis = new RedisStream(address, config, stream);
    }

    /** Opens {@code redis://[[user]:password@]host[:port][/database]}, or {@code rediss://} for TLS. */
    public static RedisSource open(String uri, String stream) {
        HostAndPort address;
        JedisClientConfig config;
        try {
            URI given = new URI(uri).parseServerAuthority();
            address = new HostAndPort(
                    requireNonNull(given.getHost()), given.getPort() < 0 ? Protocol.DEFAULT_PORT : given.getPort());
            // Jedis insists on a port.
            URI complete = new URI(uri.replace(
                    given.getRawAuthority(),
                    given.getRawAuthority() + (given.getPort() < 0 ? ":" + address.getPort() : "")));
            config = DefaultJedisClientConfig.builder(complete)
                    .socketTimeoutMillis(10_000)
                    .build();
        } catch (URISyntaxException | RuntimeException quotesThePassword) {
            throw new IllegalArgumentException(
                    "a Redis URI looks like redis://[[user]:password@]host[:port][/database],"
                            + " with special characters in the password percent-encoded");
        }
        return new RedisSource(address, config, stream);
    }

    @Override
    public String kind() {
        return "redis";
    }

    @Override
    public String stream() {
        return redis.name;
    }

    @Override
    public void create(int partitions) {
        Streams.checkPartitions(partitions);
        redis.run("create", List.of(FORMAT, Streams.newId(), partitions, Retention.DEFAULT_PERIOD.toMillis()));
        Streams.checkCreated(this, partitions);
    }

    @Override
    public Layout layout() {
        Map<String, String> fields = redis.metadata();
        return Layout.parse(fields.get("id") + " " + fields.get("generations"));
    }

    @Override
    public boolean advanceTo(Layout resized) {
        return redis.run("resize", List.of(resized.streamId(), Iterables.getLast(resized.sealed()), resized.current()))
                .equals(1L);
    }

    /** All of the events are appended, or none. */
    @Override
    public boolean append(Generation generation, List<Routed> events) {
        List<Object> arguments = new ArrayList<>(1 + 6 * events.size());
        arguments.add(generation);
        for (Routed routed : events) {
            NewEvent event = routed.event();
            String key = event.key();
            checkArgument(
                    event.headers().size() <= MAX_HEADERS, "an event in Redis has at most %s headers", MAX_HEADERS);
            arguments.add(routed.partition());
            arguments.add((key == null ? 2 : 4) + 2 * event.headers().size());
            if (key != null) {
                Collections.addAll(arguments, KEY_FIELD, key);
            }
            Collections.addAll(arguments, VALUE_FIELD, event.value());
            event.headers().forEach((name, text) -> Collections.addAll(arguments, HEADER_PREFIX + name, text));
        }
        return redis.run("append", arguments).equals(1L);
    }

    @Override
    public Map<Integer, Bounds> bounds(Collection<Integer> partitions) {
        Map<Integer, Bounds> bounds = new HashMap<>();
        for (List<Integer> some : Iterables.partition(partitions, PARTITIONS_PER_SCRIPT)) {
            List<?> answer = (List<?>) redis.run("bounds", some);
            String streamId = RedisStream.text(answer.get(0));
            for (int i = 0; i < some.size(); i++) {
                List<?> info = (List<?>) answer.get(i + 1);
                long added = (Long) info.get(0);
                bounds.put(
                        some.get(i),
                        new Bounds(
                                new Position(added - (Long) info.get(1), streamId, "0-0"),
                                new Position(added, streamId, RedisStream.text(info.get(2)))));
            }
        }
        return bounds;
    }

    /** Redis cannot seek by count, so this reads the partition up to the offset. */
    @Override
    public Position locate(int partition, long offset) {
        return Scan.toFirst(this, partition, event -> event.position().offset() > offset);
    }

    @Override
    public Reader openReader() {
        return new RedisReader(this, redis);
    }

    @Override
    public Optional<Retention> retention() {
        return Optional.of(new RedisRetention(redis));
    }

    @Override
    public void close() {
        redis.close();
    }
}
