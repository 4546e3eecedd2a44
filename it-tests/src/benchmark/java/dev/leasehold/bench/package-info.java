/** The benchmark's entry points and its list of suites. See docs/benchmarks.md. */
package dev.leasehold.bench;
