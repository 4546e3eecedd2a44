package dev.leasehold.source;

/** An event and the partition that it goes to. */
public record Routed(int partition, NewEvent event) {}
