/** Who may read, who may change, and how much a request may hold. */
@NullMarked
package dev.leasehold.service.access;

import org.jspecify.annotations.NullMarked;
