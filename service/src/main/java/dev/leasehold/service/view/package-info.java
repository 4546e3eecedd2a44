/**
 * What the service knows of the groups. One watch keeps a replica of the store in memory, and the ordinary
 * administration API reads that replica, so that the service's clients cost ZooKeeper nothing.
 */
@NullMarked
package dev.leasehold.service.view;

import org.jspecify.annotations.NullMarked;
