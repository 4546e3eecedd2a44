/** Streams in Redis 7 or later, one stream key per partition. Needs {@code redis.clients:jedis} 8. */
@NullMarked
package dev.leasehold.source.redis;

import org.jspecify.annotations.NullMarked;
