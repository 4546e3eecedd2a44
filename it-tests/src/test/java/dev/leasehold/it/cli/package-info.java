/** The command line, as its users run it. */
package dev.leasehold.it.cli;
