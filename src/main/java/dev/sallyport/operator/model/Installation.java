package dev.sallyport.operator.model;

import dev.sallyport.protocol.CollectorApi;
import dev.sallyport.spec.ResourcesSpec;
import java.net.URI;

/** What the chart tells the operator, which is the same for every sandbox. */
public record Installation(
        String namespace,
        String image,
        String imagePullPolicy,
        ResourcesSpec kernelResources,
        String collectorAuthority) {
    static final String COLLECTOR = "sallyport-collector";

    public URI collectorUrl() {
        return URI.create("https://" + COLLECTOR + "." + namespace + ".svc:" + CollectorApi.PORT);
    }
}
