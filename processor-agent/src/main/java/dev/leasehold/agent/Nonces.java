package dev.leasehold.agent;

import java.security.SecureRandom;

/** Numbers that differ between agents, also in processes started from one image at the same instant. */
final class Nonces {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Nonces() {}

    static long next() {
        return RANDOM.nextLong();
    }
}
