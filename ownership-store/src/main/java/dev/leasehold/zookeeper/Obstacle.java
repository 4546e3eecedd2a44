package dev.leasehold.zookeeper;

/**
 * Why a server that could be reached gave no session.
 *
 * @param lasting whether only a change to the set-up will cure it
 */
record Obstacle(String text, boolean lasting) {}
