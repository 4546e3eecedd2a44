package dev.leasehold.it.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.net.PercentEscaper;
import dev.leasehold.it.support.RedisServer;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** Redis's lasting keys as the commands that make them, a line each, with percent-encoded arguments. */
final class RedisDump {
    private static final PercentEscaper ESCAPER = new PercentEscaper("-_.:{}@/+", false);

    private RedisDump() {}

    static void save(RedisServer server, Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Jedis redis = server.connect()) {
            for (String key : new TreeSet<>(redis.keys("*"))) {
                if (redis.ttl(key) == -1) {
                    switch (redis.type(key)) {
                        case "hash" ->
                            new TreeMap<>(redis.hgetAll(key))
                                    .forEach((field, value) -> lines.add(line("HSET", key, field, value)));
                        case "set" ->
                            new TreeSet<>(redis.smembers(key)).forEach(member -> lines.add(line("SADD", key, member)));
                        case "stream" -> lines.addAll(stream(redis, key));
                        default -> throw new IllegalStateException("cannot dump the " + redis.type(key) + " " + key);
                    }
                }
            }
        }
        Files.write(file, lines);
    }

    static void load(Path file, RedisServer server) throws IOException {
        try (Jedis redis = server.connect()) {
            for (String line : Files.readAllLines(file)) {
                List<String> words = Splitter.on(' ').splitToList(line);
                redis.sendCommand(
                        () -> words.get(0).getBytes(UTF_8),
                        words.stream()
                                .skip(1)
                                .map(word -> URLDecoder.decode(word.replace("+", "%2B"), UTF_8))
                                .toArray(String[]::new));
            }
        }
    }

    private static List<String> stream(Jedis redis, String key) {
        // These two make the key even if it has no entries.
        List<String> lines = new ArrayList<>(List.of(
                line("XGROUP", "CREATE", key, "empty", "0", "MKSTREAM"), line("XGROUP", "DESTROY", key, "empty")));
        for (Object entry : (List<?>) redis.sendCommand(Protocol.Command.XRANGE, key, "-", "+")) {
            List<?> parts = (List<?>) entry;
            Stream<String> fields = ((List<?>) parts.get(1)).stream().map(RedisDump::text);
            lines.add(line(Stream.concat(Stream.of("XADD", key, text(parts.get(0))), fields)
                    .toArray(String[]::new)));
        }
        // Through a script, since the client cannot read the last id of a sealed partition.
        List<?> info = (List<?>) redis.eval("return redis.call('XINFO', 'STREAM', KEYS[1])", 1, key);
        String lastId = info.get(info.indexOf("last-generated-id") + 1).toString();
        String added = info.get(info.indexOf("entries-added") + 1).toString();
        lines.add(line("XSETID", key, lastId, "ENTRIESADDED", added));
        return lines;
    }

    private static String text(Object bytes) {
        return new String((byte[]) bytes, UTF_8);
    }

    private static String line(String... words) {
        return Stream.of(words).map(ESCAPER::escape).collect(joining(" "));
    }
}
