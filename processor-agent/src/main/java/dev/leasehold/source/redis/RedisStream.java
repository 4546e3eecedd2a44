package dev.leasehold.source.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** One stream's key names, connections and script. */
final class RedisStream implements AutoCloseable {
    private static final byte[] SCRIPT = script();

    @SuppressWarnings("deprecation") // Redis names scripts by SHA-1.
    private static final byte[] SCRIPT_NAME =
            bytes(Hashing.sha1().hashBytes(SCRIPT).toString());

    final String name;
    final String metaKey;
    final HostAndPort address;
    final JedisClientConfig config;
    private final ConnectionPool pool;

    RedisStream(HostAndPort address, JedisClientConfig config, String name) {
        this.name = Streams.checkName(name);
        this.metaKey = "leasehold:{" + name + "}";
        this.address = address;
        this.config = DefaultJedisClientConfig.builder().from(config).resp2().build();
        ConnectionPoolConfig limits = new ConnectionPoolConfig();
        // An append on a connection that died while idle would be in doubt for no good reason.
        limits.setTestOnBorrow(true);
        limits.setJmxEnabled(false);
        this.pool = new ConnectionPool(address, this.config, limits);
    }

    String partitionKey(int partition) {
        return metaKey + ":" + partition;
    }

    <T> T call(Function<Jedis, T> commands) {
        boolean connected = false;
        try (var connection = pool.getResource()) {
            connected = true;
            return commands.apply(new Jedis(connection));
        } catch (JedisException e) {
            throw failure(e, connected && !(e instanceof JedisDataException));
        }
    }

    /** Runs an operation of stream.lua. Arguments are bytes, or are sent as text. */
    Object run(String operation, List<?> arguments) {
        List<byte[]> keys = List.of(bytes(metaKey));
        List<byte[]> all = new ArrayList<>(arguments.size() + 1);
        all.add(bytes(operation));
        arguments.forEach(argument -> all.add(argument instanceof byte[] raw ? raw : bytes(argument.toString())));
        Object answer = call(redis -> {
            try {
                return redis.evalsha(SCRIPT_NAME, keys, all);
            } catch (JedisNoScriptException e) {
                return redis.eval(SCRIPT, keys, all);
            }
        });
        if (answer == null) {
            throw Streams.missing(name);
        }
        return answer;
    }

    Map<String, String> metadata() {
        Map<String, String> fields = call(redis -> redis.hgetAll(metaKey));
        if (fields.isEmpty()) {
            throw Streams.missing(name);
        }
        Streams.checkFormat(name, Long.parseLong(fields.getOrDefault("format", "0")), RedisSource.FORMAT);
        return fields;
    }

    SourceException failure(JedisException cause, boolean inDoubt) {
        return new SourceException("Redis at " + address + ": " + cause.getMessage(), cause, inDoubt);
    }

    @Override
    public void close() {
        pool.close();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(Object bulk) {
        return new String((byte[]) bulk, UTF_8);
    }

    private static byte[] script() {
        try {
            return Resources.toByteArray(Resources.getResource(RedisStream.class, "stream.lua"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
