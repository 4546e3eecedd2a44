/** What a suite is, the options it is given and the results it writes. */
package dev.leasehold.bench.suite;
