/** Keeps what each release stored readable: fixtures, the program that writes one, and the test that opens them all. */
package dev.leasehold.it.stored;
