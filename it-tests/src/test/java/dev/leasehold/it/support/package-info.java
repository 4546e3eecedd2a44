/** Real servers and child processes for tests, all on loopback and all gone when the test JVM ends. */
package dev.leasehold.it.support;
