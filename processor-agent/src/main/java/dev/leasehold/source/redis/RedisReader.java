package dev.leasehold.source.redis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.SourceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.XAddParams;

/** Reads all partitions with one XREAD. It writes nothing per event: that is what makes it faster than XREADGROUP. */
final class RedisReader implements Reader {
    private static final Logger LOG = LoggerFactory.getLogger(RedisReader.class);

    private static final Pattern ENTRY_ID = Pattern.compile("\\d{1,19}-\\d{1,19}");

    private final RedisSource source;
    private final RedisStream redis;

    /** A stream key of this reader's own that every blocking read includes, so that an entry there ends the wait. */
    private final String bellKey;

    private final ExecutorService ringer = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("leasehold-redis-wake")
            .setDaemon(true)
            .build());
    private final AtomicBoolean blocking = new AtomicBoolean();
    private volatile boolean woken;
    private String bellCursor = "0-0";
    private @Nullable XreadConnection connection;

    /** From the last answer, to ask for about as much as may be kept. Until then, assume large events. */
    private long bytesPerEvent = 64 << 10;

    private int busyPartitions = Integer.MAX_VALUE;

    RedisReader(RedisSource source, RedisStream redis) {
        this.source = source;
        this.redis = redis;
        this.bellKey = redis.metaKey + ":wake:" + UUID.randomUUID();
    }

    @Override
    public List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait) {
        for (Map.Entry<Integer, Position> entry : from.entrySet()) {
            // One position that Redis rejects would fail the read of every partition.
            if (!ENTRY_ID.matcher(entry.getValue().cursor()).matches()) {
                return List.of(new Fetch.Gap(entry.getKey(), entry.getValue() + " is not a position in Redis"));
            }
        }
        long affordable = maxBytes / bytesPerEvent / Math.min(busyPartitions, from.size());
        int count = (int) Math.max(1, Math.min(eventsPerPartition, affordable));
        List<Fetch.Batch> batches = xread(from, count, maxBytes, 0);
        if (batches.isEmpty() && wait.toMillis() > 0) {
            blocking.set(true);
            try {
                batches = woken ? batches : xread(from, count, maxBytes, wait.toMillis());
            } finally {
                blocking.set(false);
            }
        }
        woken = false;
        if (batches.isEmpty()) {
            return List.of();
        }
        busyPartitions = batches.size();
        bytesPerEvent = batches.stream().mapToLong(Fetch.Batch::bytes).sum()
                / batches.stream().mapToLong(batch -> batch.events().size()).sum();
        return checked(from, batches);
    }

    /** XREAD steps over trimmed entries silently. Bounds taken after it show whether it did. */
    private List<Fetch> checked(Map<Integer, Position> from, List<Fetch.Batch> batches) {
        Map<Integer, Bounds> bounds = source.bounds(Lists.transform(batches, Fetch::partition));
        List<Fetch> fetches = new ArrayList<>();
        for (Fetch.Batch batch : batches) {
            int partition = batch.partition();
            Bounds now = requireNonNull(bounds.get(partition));
            Optional<String> gap = now.gapAt(requireNonNull(from.get(partition)));
            if (gap.isPresent()) {
                fetches.add(new Fetch.Gap(partition, gap.get()));
            } else if (batch.next().cursor().equals(now.end().cursor())) {
                // At the end Redis's own count is known, which corrects ours for entries removed with XDEL.
                fetches.add(new Fetch.Batch(partition, batch.events(), now.end(), batch.bytes()));
            } else {
                fetches.add(batch);
            }
        }
        return fetches;
    }

    private List<Fetch.Batch> xread(Map<Integer, Position> from, int count, long maxBytes, long blockMillis) {
        // An answer that is too large is cut at its end, so no partition may always come last.
        List<Integer> partitions = new ArrayList<>(from.keySet());
        Collections.rotate(partitions, ThreadLocalRandom.current().nextInt(partitions.size()));
        List<String> arguments = new ArrayList<>(List.of("COUNT", String.valueOf(count)));
        if (blockMillis > 0) {
            Collections.addAll(arguments, "BLOCK", String.valueOf(blockMillis));
        }
        Collections.addAll(arguments, "STREAMS", bellKey);
        partitions.forEach(partition -> arguments.add(redis.partitionKey(partition)));
        arguments.add(bellCursor);
        partitions.forEach(
                partition -> arguments.add(requireNonNull(from.get(partition)).cursor()));
        try {
            if (connection == null) {
                connection = new XreadConnection(redis);
            }
            XreadReply reply = new XreadReply(from, bellKey, maxBytes);
            connection.xread(arguments, blockMillis, reply);
            if (reply.bellCursor().isPresent()) {
                bellCursor = reply.bellCursor().get();
                woken = true;
            }
            return reply.batches();
        } catch (JedisException e) {
            disconnect();
            throw redis.failure(e, false);
        }
    }

    @Override
    public void wake() {
        woken = true;
        if (blocking.getAndSet(false)) {
            ringer.execute(this::ring);
        }
    }

    private void ring() {
        try {
            redis.call(client -> {
                var both = client.multi();
                both.xadd(bellKey, XAddParams.xAddParams().maxLen(1), Map.of("wake", ""));
                both.expire(bellKey, 10);
                return both.exec();
            });
        } catch (SourceException e) {
            LOG.debug("Could not wake the reader; its wait will run out instead", e);
        }
    }

    @Override
    public void close() {
        ringer.shutdown();
        disconnect();
    }

    private void disconnect() {
        if (connection != null) {
            connection.abandon();
            connection = null;
        }
    }
}
