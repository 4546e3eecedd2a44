/**
 * The command line: one small class per command. A command that reads or changes a group extends {@code AdminCommand};
 * one that runs until it is stopped uses {@code Stop}. Either fails by throwing, with a message fit for a person.
 */
@NullMarked
package dev.leasehold.cli;

import org.jspecify.annotations.NullMarked;
