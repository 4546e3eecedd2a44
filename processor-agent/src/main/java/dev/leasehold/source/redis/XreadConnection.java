package dev.leasehold.source.redis;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.PushConsumerChain;
import redis.clients.jedis.util.RedisInputStream;

/** A connection that hands XREAD's answer to an {@link XreadReply} as it arrives, not as a whole in memory. */
final class XreadConnection extends Connection {
    private static final Logger LOG = LoggerFactory.getLogger(XreadConnection.class);

    private final int timeoutMillis;
    private @Nullable XreadReply expected;

    XreadConnection(RedisStream redis) {
        super(redis.address, redis.config);
        timeoutMillis = redis.config.getSocketTimeoutMillis();
    }

    void xread(List<String> arguments, long blockMillis, XreadReply reply) {
        setSoTimeout(Math.toIntExact(timeoutMillis + Math.max(blockMillis, 1_000)));
        sendCommand(Protocol.Command.XREAD, arguments.toArray(String[]::new));
        expected = reply;
        try {
            getOne();
        } finally {
            expected = null;
        }
    }

    @Override
    protected Object protocolRead(RedisInputStream in, PushConsumerChain pushes) {
        if (expected == null || !in.peek(Protocol.ASTERISK_BYTE)) {
            return super.protocolRead(in, pushes);
        }
        expected.readFrom(in);
        return expected;
    }

    void abandon() {
        try {
            forceDisconnect();
        } catch (IOException e) {
            LOG.debug("Could not close a connection to Redis", e);
        }
    }
}
