/** The systems under measurement, each behind the same small adapter. */
package dev.leasehold.bench.contender;
