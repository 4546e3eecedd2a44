/** Who should own what. {@code Planner} computes it as a pure function; reaching it is the protocol's job. */
@NullMarked
package dev.leasehold.core.plan;

import org.jspecify.annotations.NullMarked;
