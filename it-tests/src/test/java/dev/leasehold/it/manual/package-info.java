/** Checks that the manual is whole, and that its examples work. */
package dev.leasehold.it.manual;
