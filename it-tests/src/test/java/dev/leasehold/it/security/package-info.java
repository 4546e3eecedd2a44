/** Authentication, access control and TLS against real ZooKeeper servers. */
package dev.leasehold.it.security;
