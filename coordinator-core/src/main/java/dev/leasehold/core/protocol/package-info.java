/**
 * One agent's side of the protocol, as a pure state machine. Start at {@code AgentMachine}; each rule has one home:
 * {@code Membership} renews, {@code Eviction} evicts, {@code Planning} plans, {@code Holdings} claims and releases, and
 * {@code Records} writes. Not part of the API for applications.
 */
@NullMarked
package dev.leasehold.core.protocol;

import org.jspecify.annotations.NullMarked;
