/** Each feature through each interface, at three sizes. */
package dev.leasehold.bench.timings;
