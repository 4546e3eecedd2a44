/** What an application embeds: an {@code Agent} joins a group and hands each {@code Lease} it wins to your code. */
@NullMarked
package dev.leasehold.agent;

import org.jspecify.annotations.NullMarked;
