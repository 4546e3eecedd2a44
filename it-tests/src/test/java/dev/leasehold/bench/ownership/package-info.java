/** Judges a rebalance from the callbacks of its members alone, in the same way for every system. */
package dev.leasehold.bench.ownership;
