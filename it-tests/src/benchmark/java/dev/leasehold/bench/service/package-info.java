/** The service as its clients see it: the document, the dashboard's first paint, and a move's way to the page. */
package dev.leasehold.bench.service;
