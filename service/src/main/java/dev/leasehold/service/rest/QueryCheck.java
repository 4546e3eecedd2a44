package dev.leasehold.service.rest;

import static com.google.common.base.Preconditions.checkArgument;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.glassfish.jersey.model.Parameter;
import org.glassfish.jersey.server.ExtendedUriInfo;
import org.glassfish.jersey.server.model.Parameter.BeanParameter;

/**
 * Refuses query parameters that the route does not have, or that are doubtful. Jersey would ignore them, and a misspelt
 * {@code dryRun} would then carry the change out.
 */
public final class QueryCheck implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
        ExtendedUriInfo uri = (ExtendedUriInfo) request.getUriInfo();
        if (uri.getQueryParameters().isEmpty() || !uri.getPath().startsWith("api/")) {
            return;
        }
        Map<String, Class<?>> known = new TreeMap<>();
        collect(uri.getMatchedResourceMethod().getInvocable().getParameters(), known);
        uri.getQueryParameters().forEach((name, values) -> {
            checkArgument(
                    known.containsKey(name),
                    "this route has no parameter \"%s\"; it has %s",
                    name,
                    known.isEmpty() ? "none" : known.keySet());
            checkArgument(values.size() == 1, "the parameter \"%s\" is given more than once", name);
            checkArgument(!values.get(0).isEmpty(), "the parameter \"%s\" has no value", name);
            checkArgument(
                    known.get(name) != boolean.class || values.get(0).matches("true|false"),
                    "the parameter \"%s\" is true or false",
                    name);
        });
    }

    private static void collect(Collection<? extends Parameter> parameters, Map<String, Class<?>> known) {
        for (Parameter parameter : parameters) {
            if (parameter instanceof BeanParameter bean) {
                collect(bean.getParameters(), known);
            } else if (parameter.getSource() == Parameter.Source.QUERY) {
                known.put(parameter.getSourceName(), parameter.getRawType());
            }
        }
    }
}
