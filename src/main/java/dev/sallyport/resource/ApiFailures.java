package dev.sallyport.resource;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.net.HttpURLConnection;

/** Puts a failed request to Kubernetes into words for a user. */
public final class ApiFailures {
    private ApiFailures() {}

    public static IOException explained(KubernetesClientException failure) {
        return new IOException(
                failure.getStatus() != null
                        ? failure.getStatus().getMessage()
                        : "cannot reach Kubernetes: " + Throwables.getRootCause(failure),
                failure);
    }

    /** The client's own {@code require} turns every failure, a refusal too, into an exception of another family. */
    public static <T> T required(Resource<T> resource, String what) {
        T found = resource.get();
        if (found == null) {
            throw new KubernetesClientException(new StatusBuilder()
                    .withCode(HttpURLConnection.HTTP_NOT_FOUND)
                    .withMessage(what + " does not exist.")
                    .build());
        }
        return found;
    }
}
