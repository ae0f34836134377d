package dev.sallyport.collector;

import dev.sallyport.protocol.CollectorApi;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import dev.sallyport.text.Printable;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Turns each kind of failure into its status, with the reason in the body. */
final class Refusals {
    private static final Logger LOG = Logger.getLogger(Refusals.class);

    @ServerExceptionMapper
    Response refused(ApiException e) {
        return refusal(e.status(), e.getMessage());
    }

    @ServerExceptionMapper
    Response invalid(InvalidInputException e) {
        return refusal(400, e.getMessage());
    }

    @ServerExceptionMapper
    Response storeFailed(IOException e) {
        LOG.warn(Printable.of(e.toString()));
        return refusal(503, e.getMessage());
    }

    @ServerExceptionMapper
    Response kubernetesFailed(KubernetesClientException e) {
        LOG.warn(Printable.of(e.toString()));
        return refusal(503, "the Kubernetes API does not answer, so the caller cannot be checked");
    }

    private static Response refusal(int status, @Nullable String reason) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(Json.bytes(new CollectorApi.Refusal(String.valueOf(reason))))
                .build();
    }
}
