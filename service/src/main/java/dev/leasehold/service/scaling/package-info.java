/**
 * Autoscaling: how many agents a group should have, from its lag and its schedules. The decision is kept in ZooKeeper,
 * so that all instances of the service give one answer, and only one runs the command that acts on it.
 */
@NullMarked
package dev.leasehold.service.scaling;

import org.jspecify.annotations.NullMarked;
