/** Turns results into verdicts, Markdown tables and a chart. */
package dev.leasehold.bench.report;
