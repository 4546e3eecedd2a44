/** The one way in which values become JSON, so that the command line and the REST service give the same documents. */
@NullMarked
package dev.leasehold.json;

import org.jspecify.annotations.NullMarked;
