/** The REST API: thin resources that read from the view and change through the administration API. JAX-RS
 * picks a class by its path before it looks at methods, so those that share routes all sit at {@code /api/v1}.
 */
@NullMarked
package dev.leasehold.service.rest;

import org.jspecify.annotations.NullMarked;
