/** Event throughput beside each store's usual consuming loop, append cost, delivery latency, and a small heap. */
@NullMarked
package dev.leasehold.bench.events;

import org.jspecify.annotations.NullMarked;
