package dev.leasehold.it.support;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;

/** A {@code redis-server}. It saves its data when it is stopped, as after an orderly restart. */
public final class RedisServer extends ServerProcess {
    private static final Supplier<RedisServer> SHARED = Suppliers.memoize(() -> new RedisServer());

    private final int port = Programs.freePort();
    private final List<String> command = new ArrayList<>();

    /** Starts a server with these command-line options, and waits until it serves. */
    public RedisServer(String... options) {
        super("redis");
        command.add(Programs.require("redis-server").toString());
        command.addAll(List.of("--bind", "127.0.0.1", "--port", String.valueOf(port), "--save", "86400 1"));
        command.addAll(List.of(options));
        start();
    }

    /** One server for all tests of this JVM. Give streams unique names, and do not close it. */
    public static RedisServer shared() {
        return SHARED.get();
    }

    /** Starts the server again after {@link #stop()}, on the same port and data. */
    public void start() {
        launch(command, () -> {
            try (Jedis redis = connect()) {
                return redis.dbSize() >= 0;
            }
        });
    }

    public Jedis connect() {
        return new Jedis("127.0.0.1", port);
    }

    public String uri() {
        return "redis://127.0.0.1:" + port;
    }

    @Override
    void end(Process running) {
        running.destroy();
    }
}
