package dev.sallyport.resource;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;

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
}
