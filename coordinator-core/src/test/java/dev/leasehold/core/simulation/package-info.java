/**
 * Runs the production state machine against a model ensemble on a simulated clock. {@code World} holds the parts,
 * {@code Chaos} derives a whole run from one seed, and {@code Promise} names what is checked.
 */
package dev.leasehold.core.simulation;
