/** A source in memory, for tests and demonstrations. */
@NullMarked
package dev.leasehold.source.memory;

import org.jspecify.annotations.NullMarked;
