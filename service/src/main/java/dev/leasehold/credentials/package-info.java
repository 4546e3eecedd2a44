/** The security settings that the command line and the service share, and where their secrets come from. */
@NullMarked
package dev.leasehold.credentials;

import org.jspecify.annotations.NullMarked;
