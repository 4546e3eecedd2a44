/** How fast an agent takes up the share that the plan gives it. */
@NullMarked
package dev.leasehold.core.strategy;

import org.jspecify.annotations.NullMarked;
