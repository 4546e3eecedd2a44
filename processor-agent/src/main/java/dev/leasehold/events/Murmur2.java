package dev.leasehold.events;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** MurmurHash2 with Kafka's seed. Guava has only MurmurHash3, and Kafka's client is an optional dependency. */
final class Murmur2 {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private Murmur2() {}

    static int hash(byte[] data) {
        ByteBuffer input = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        int hash = SEED ^ data.length;
        while (input.remaining() >= Integer.BYTES) {
            int word = input.getInt() * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (input.hasRemaining()) {
            for (int shift = 0; input.hasRemaining(); shift += Byte.SIZE) {
                hash ^= Byte.toUnsignedInt(input.get()) << shift;
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }
}
