/** What a lease costs its holder: checking it, and storing checkpoints. */
package dev.leasehold.bench.lease;
