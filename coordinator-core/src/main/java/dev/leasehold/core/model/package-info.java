/** The values that a group is made of, and the limits on them. All are immutable. */
@NullMarked
package dev.leasehold.core.model;

import org.jspecify.annotations.NullMarked;
