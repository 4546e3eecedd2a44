package dev.leasehold.source.redis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Seals;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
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
import redis.clients.jedis.StreamEntryID;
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

    /** Gets an entry with each resize. */
    private final String resizesKey;

    /** How far those two have been read. */
    private final Map<String, String> signalCursors = new LinkedHashMap<>();

    private final Seals seals;

    private final ExecutorService ringer = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("leasehold-redis-wake")
            .setDaemon(true)
            .build());
    private final AtomicBoolean blocking = new AtomicBoolean();
    private volatile boolean woken;
    private @Nullable XreadConnection connection;

    /** From the last answer, to ask for about as much as may be kept. Until then, assume large events. */
    private long bytesPerEvent = 64 << 10;

    private int busyPartitions = Integer.MAX_VALUE;

    RedisReader(RedisSource source, RedisStream redis) {
        this.source = source;
        this.redis = redis;
        this.bellKey = redis.metaKey + ":wake:" + UUID.randomUUID();
        this.resizesKey = redis.metaKey + ":resizes";
        this.seals = new Seals(source, RedisReader::hasReached);
        signalCursors.put(bellKey, "0-0");
        signalCursors.put(resizesKey, "0-0");
    }

    @Override
    public List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait) {
        for (Map.Entry<Integer, Position> entry : from.entrySet()) {
            // One position that Redis rejects would fail the read of every partition.
            if (!ENTRY_ID.matcher(entry.getValue().cursor()).matches()) {
                String why = source.bounds(entry.getKey())
                        .gapAt(entry.getValue())
                        .orElse(entry.getValue() + " is not a position in Redis");
                return List.of(new Fetch.Gap(entry.getKey(), why));
            }
        }
        long affordable = maxBytes / bytesPerEvent / Math.min(busyPartitions, from.size());
        int count = (int) Math.max(1, Math.min(eventsPerPartition, affordable));
        List<Fetch> found = fetch(from, count, maxBytes, 0);
        if (found.isEmpty() && wait.toMillis() > 0) {
            blocking.set(true);
            try {
                found = woken ? found : fetch(from, count, maxBytes, wait.toMillis());
            } finally {
                blocking.set(false);
            }
        }
        woken = false;
        return found;
    }

    /** After XDEL, the last entry that is left can lie before the last one that was read. */
    private static boolean hasReached(Position position, Position end) {
        return position.hasReached(end)
                || new StreamEntryID(position.cursor()).compareTo(new StreamEntryID(end.cursor())) > 0;
    }

    private List<Fetch> fetch(Map<Integer, Position> from, int count, long maxBytes, long blockMillis) {
        List<Fetch.Batch> batches = xread(from, count, maxBytes, blockMillis);
        if (batches.isEmpty()) {
            return seals.withEnds(from, List.of());
        }
        busyPartitions = batches.size();
        bytesPerEvent = batches.stream().mapToLong(Fetch.Batch::bytes).sum()
                / batches.stream().mapToLong(batch -> batch.events().size()).sum();
        return seals.withEnds(from, checked(from, batches));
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
        arguments.add("STREAMS");
        arguments.addAll(signalCursors.keySet());
        partitions.forEach(partition -> arguments.add(redis.partitionKey(partition)));
        arguments.addAll(signalCursors.values());
        partitions.forEach(
                partition -> arguments.add(requireNonNull(from.get(partition)).cursor()));
        try {
            if (connection == null) {
                connection = new XreadConnection(redis);
            }
            XreadReply reply = new XreadReply(from, signalCursors.keySet(), maxBytes);
            connection.xread(arguments, blockMillis, reply);
            signalCursors.putAll(reply.signals());
            if (reply.signals().containsKey(bellKey)) {
                woken = true;
            }
            if (reply.signals().containsKey(resizesKey)) {
                seals.suspectBelow(Streams.MAX_PARTITIONS);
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
