/** A transactional outbox in PostgreSQL 13 or later. Needs {@code org.postgresql:postgresql}. */
@NullMarked
package dev.leasehold.source.postgres;

import org.jspecify.annotations.NullMarked;
