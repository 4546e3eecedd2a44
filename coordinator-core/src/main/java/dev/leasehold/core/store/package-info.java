/**
 * What the protocol needs of a store: typed, versioned values, transactions and one-shot watches. Paths and bytes are
 * the implementation's business. Not part of the API for applications.
 */
@NullMarked
package dev.leasehold.core.store;

import org.jspecify.annotations.NullMarked;
