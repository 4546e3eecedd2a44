package dev.leasehold.core.model;

/**
 * An operator's order that one agent work a partition.
 *
 * @param strict whether the partition stays unowned while that agent cannot take it, instead of going to another
 */
public record Pin(String agent, boolean strict) {}
