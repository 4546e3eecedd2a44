package dev.leasehold.source.redis;

import static java.util.Objects.requireNonNull;

import dev.leasehold.source.Generation;
import dev.leasehold.source.Position;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A set of group names, and a hash of positions for each. */
final class RedisRetention implements Retention {
    private static final int ENTRIES_PER_TRIM = 100_000;

    private final RedisStream redis;

    RedisRetention(RedisStream redis) {
        this.redis = redis;
    }

    @Override
    public void record(String group, Map<Integer, Position> positions) {
        List<Object> arguments = new ArrayList<>(List.of(group));
        positions.forEach((partition, position) -> Collections.addAll(arguments, partition, position));
        redis.run("record", arguments);
    }

    @Override
    public boolean forget(String group) {
        return redis.run("forget", List.of(group)).equals(1L);
    }

    @Override
    public SortedMap<String, Map<Integer, Long>> groups() {
        return redis.call(client -> {
            SortedMap<String, Map<Integer, Long>> groups = new TreeMap<>();
            for (String group : client.smembers(redis.metaKey + ":groups")) {
                Map<Integer, Long> offsets = new TreeMap<>();
                client.hgetAll(redis.metaKey + ":group:" + group)
                        .forEach((partition, position) -> offsets.put(
                                Integer.parseInt(partition),
                                Position.parse(position).offset()));
                groups.put(group, offsets);
            }
            return groups;
        });
    }

    @Override
    public Duration period() {
        return Duration.ofMillis(Long.parseLong(requireNonNull(redis.metadata().get("retention-ms"))));
    }

    @Override
    public void setPeriod(Duration period) {
        Streams.checkPeriod(period);
        redis.run("retain", List.of(period.toMillis()));
    }

    @Override
    public long trim(Collection<Integer> partitions) {
        long total = 0;
        for (int partition : partitions) {
            long deleted;
            do {
                deleted = (Long) redis.run("trim", List.of(partition, ENTRIES_PER_TRIM));
                total += deleted;
            } while (deleted > 0);
        }
        return total;
    }

    @Override
    public List<Generation> cleanUp() {
        List<Generation> removed = new ArrayList<>();
        while (redis.run("clean", List.of()) instanceof byte[] generation) {
            removed.add(Generation.parse(RedisStream.text(generation)));
        }
        return removed;
    }
}
