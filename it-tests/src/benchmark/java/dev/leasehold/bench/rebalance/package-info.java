/** Takes every system through the same changes of membership. */
package dev.leasehold.bench.rebalance;
