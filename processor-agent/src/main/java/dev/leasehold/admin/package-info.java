/** Reading and changing groups without joining them. The command line and the REST service are faces on this. */
@NullMarked
package dev.leasehold.admin;

import org.jspecify.annotations.NullMarked;
