package dev.leasehold.bench.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.leasehold.it.support.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol;

/** One XREADGROUP over all partitions, then a pipelined XACK for each, on undecoded replies. */
final class RedisRival implements Rival {
    private final RedisServer server = new RedisServer("--save", "");

    @Override
    public String loopName() {
        return "XREADGROUP and XACK";
    }

    @Override
    public double targetRatio() {
        return 2;
    }

    @Override
    public String uri() {
        return server.uri();
    }

    @Override
    public int backlog() {
        return 1_600_000;
    }

    @Override
    public Tally consume(String stream, int events) {
        String group = UUID.randomUUID().toString();
        List<String> keys = IntStream.range(0, Tally.PARTITIONS)
                .mapToObj(partition -> "leasehold:{" + stream + "}:" + partition)
                .toList();
        List<String> read = new ArrayList<>(List.of("GROUP", group, "c", "COUNT", "" + Backlog.BATCH, "STREAMS"));
        read.addAll(keys);
        read.addAll(Collections.nCopies(keys.size(), ">"));
        Tally tally = new Tally(events);
        try (Jedis redis = server.connect()) {
            keys.forEach(key -> redis.sendCommand(Protocol.Command.XGROUP, "CREATE", key, group, "0"));
            while (!tally.isComplete()) {
                Object reply = redis.sendCommand(Protocol.Command.XREADGROUP, read.toArray(String[]::new));
                try (Pipeline acks = redis.pipelined()) {
                    for (Object partition : (List<?>) reply) {
                        byte[] key = (byte[]) item(partition, 0);
                        int number = keys.indexOf(new String(key, UTF_8));
                        List<?> entries = (List<?>) item(partition, 1);
                        byte[][] ids = new byte[entries.size()][];
                        for (int i = 0; i < ids.length; i++) {
                            ids[i] = (byte[]) item(entries.get(i), 0);
                            tally.count(number, (byte[]) item(item(entries.get(i), 1), 3));
                        }
                        acks.xack(key, group.getBytes(UTF_8), ids);
                    }
                }
            }
        }
        return tally;
    }

    private static Object item(Object list, int index) {
        return list instanceof Map.Entry<?, ?> pair
                ? (index == 0 ? pair.getKey() : pair.getValue())
                : ((List<?>) list).get(index);
    }

    @Override
    public void close() {
        server.close();
    }
}
