/** Finding the agent that owns a key or partition, from a process that is not in the group. */
@NullMarked
package dev.leasehold.lookup;

import org.jspecify.annotations.NullMarked;
