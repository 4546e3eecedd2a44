/** Errors as {@code application/problem+json} (RFC 9457), from whichever layer they come. */
@NullMarked
package dev.leasehold.service.problem;

import org.jspecify.annotations.NullMarked;
