/** Reads JSON Lines and CSV as events and sends them, keeping track of lines so that a failure can be placed. */
@NullMarked
package dev.leasehold.records;

import org.jspecify.annotations.NullMarked;
