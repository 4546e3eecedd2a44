/** The HTTP service: its configuration, and the wiring of the view, the REST resources and the dashboard into Dropwizard. */
@NullMarked
package dev.leasehold.service;

import org.jspecify.annotations.NullMarked;
