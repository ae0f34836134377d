package dev.sallyport.cli.files;

import static java.util.Objects.requireNonNull;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import dev.sallyport.resource.StrictResource;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Checks a resource against its CRD's schema, so that a file is refused here if a cluster would refuse it. */
final class CrdSchema {
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_7,
            registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                    .locale(Locale.ENGLISH)
                    .pathType(PathType.LEGACY)
                    .build()));
    private static final Map<String, Schema> BY_CRD = new ConcurrentHashMap<>();

    private CrdSchema() {}

    static void check(StrictResource<?, ?> resource) throws InvalidInputException {
        Problems problems = new Problems();
        for (var error :
                BY_CRD.computeIfAbsent(resource.getCRDName(), CrdSchema::load).validate(resource.getSpec())) {
            problems.add("spec" + error.getInstanceLocation().toString().substring(1), error.getMessage());
        }
        problems.throwIfAny();
    }

    private static Schema load(String crd) {
        try (InputStream file = requireNonNull(CrdSchema.class.getResourceAsStream("/crds/" + crd + ".yaml"))) {
            return REGISTRY.getSchema(YamlReader.read(crd, file)
                    .getFirst()
                    .tree()
                    .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec"));
        } catch (IOException | InvalidInputException e) {
            throw new IllegalStateException("The bundled CRD " + crd + " is broken", e);
        }
    }
}
