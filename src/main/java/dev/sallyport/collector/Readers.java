package dev.sallyport.collector;

import dev.sallyport.resource.StrictResource;
import io.fabric8.kubernetes.api.model.authentication.UserInfo;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Knows a reader as the Kubernetes API would, by client certificate or token, and lets RBAC say what they may read. */
@Singleton
final class Readers {
    /** The first two are names for RBAC rules alone: the API server has no such objects. */
    enum Right {
        ENTRIES("auditentries"),
        STREAMS("auditstreams"),
        APPROVALS("toolapprovals");

        private final String resource;

        Right(String resource) {
            this.resource = resource;
        }
    }

    private final TokenReviews tokens;
    private final KubernetesClient kubernetes;

    @Inject
    Readers(TokenReviews tokens, KubernetesClient kubernetes) {
        this.tokens = tokens;
        this.kubernetes = kubernetes;
    }

    /** An absent namespace asks for all of them, which takes a cluster-wide right. */
    void require(HttpServerRequest request, Right right, @Nullable String namespace) {
        UserInfo user = ClientCertificates.userOf(request.sslSession())
                .orElseGet(() -> byToken(request.getHeader("Authorization")));
        SubjectAccessReview review = new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user.getUsername())
                .withUid(user.getUid())
                .withGroups(user.getGroups())
                .withExtra(user.getExtra())
                .withNewResourceAttributes()
                .withGroup(StrictResource.GROUP)
                .withResource(right.resource)
                .withVerb("list")
                .withNamespace(namespace)
                .endResourceAttributes()
                .endSpec()
                .build();
        if (!Boolean.TRUE.equals(kubernetes
                .authorization()
                .v1()
                .subjectAccessReview()
                .create(review)
                .getStatus()
                .getAllowed())) {
            throw new ApiException(
                    403,
                    "user '%s' may not list %s.%s %s; bind the ClusterRole %s to them"
                            .formatted(
                                    user.getUsername(),
                                    right.resource,
                                    StrictResource.GROUP,
                                    namespace == null ? "in all namespaces" : "in namespace " + namespace,
                                    right == Right.APPROVALS ? "sallyport-approver" : "sallyport-auditor"));
        }
    }

    private UserInfo byToken(@Nullable String authorization) {
        String token = TokenReviews.bearerToken(authorization);
        return tokens.forKubernetes(token)
                .or(() -> tokens.forCollector(token))
                .orElseThrow(() -> new ApiException(401, "Kubernetes does not accept the token"));
    }
}
