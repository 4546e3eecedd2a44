/** Where events are kept: the {@code Source} interface and its values. {@code Sources} opens one from a URI. */
@NullMarked
package dev.leasehold.source;

import org.jspecify.annotations.NullMarked;
