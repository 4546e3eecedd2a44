/** The jars that a build makes, as a stranger would use them. */
package dev.leasehold.it.install;
