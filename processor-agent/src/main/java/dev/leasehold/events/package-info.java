/** Consumer groups with per-key order: a {@code Router} sends events, and an {@code EventProcessor} handles them. */
@NullMarked
package dev.leasehold.events;

import org.jspecify.annotations.NullMarked;
