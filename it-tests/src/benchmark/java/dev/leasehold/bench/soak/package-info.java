/** A long run of churn with events flowing, which fails if anything grows or an event is lost. */
package dev.leasehold.bench.soak;
