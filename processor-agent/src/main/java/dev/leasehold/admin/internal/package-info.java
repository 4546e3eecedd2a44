/** The steps that administration is made of, shared with the agent. Not part of the API for applications. */
@NullMarked
package dev.leasehold.admin.internal;

import org.jspecify.annotations.NullMarked;
