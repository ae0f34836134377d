package dev.sallyport.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClient;

/** Asks Kubernetes about a client's own user. */
public final class Users {
    private Users() {}

    public static String nameOf(KubernetesClient kubernetes) {
        String review = kubernetes.raw(
                "/apis/authentication.k8s.io/v1/selfsubjectreviews",
                "POST",
                "{\"apiVersion\": \"authentication.k8s.io/v1\", \"kind\": \"SelfSubjectReview\"}");
        return kubernetes
                .getKubernetesSerialization()
                .unmarshal(review, JsonNode.class)
                .at("/status/userInfo/username")
                .asText();
    }
}
