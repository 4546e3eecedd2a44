/** Faults on a real ensemble: agents keep journals on the monotonic clock, and a checker judges them. */
package dev.leasehold.it.faults;
