/** What planning, owner lookups and operators' commands cost. */
package dev.leasehold.bench.placement;
