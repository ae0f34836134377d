package dev.sallyport.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.operator.model.Accepted;
import dev.sallyport.operator.model.Lookup;
import dev.sallyport.operator.model.Sandbox;
import dev.sallyport.operator.model.Template;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.ClusterSandboxTemplate;
import dev.sallyport.resource.ClusterToolPolicy;
import dev.sallyport.resource.Crds;
import dev.sallyport.resource.StrictResource;
import dev.sallyport.resource.ToolPolicy;
import dev.sallyport.resource.ToolProfile;
import dev.sallyport.spec.TemplateUse;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Problem;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The resources in a set of files. They stand for one namespace, as they would after {@code kubectl apply -n}. */
public final class Manifests implements Lookup {
    private static final String API_VERSION = StrictResource.GROUP + "/" + StrictResource.VERSION;
    private static final List<String> KINDS =
            List.of("AgentSandbox", "ToolPolicy", "ClusterToolPolicy", "ToolProfile", "ClusterSandboxTemplate");
    private static final Set<String> TOP_FIELDS = Set.of("apiVersion", "kind", "metadata", "spec", "status");
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");
    private static final int LONGEST_SANDBOX_NAME = 63;

    private final Map<String, Located<AgentSandbox>> sandboxes = new LinkedHashMap<>();
    private final Map<String, Located<ToolPolicy>> policies = new LinkedHashMap<>();
    private final Map<String, Located<ClusterToolPolicy>> clusterPolicies = new LinkedHashMap<>();
    private final Map<String, Located<ToolProfile>> profiles = new LinkedHashMap<>();
    private final Map<String, Located<ClusterSandboxTemplate>> templates = new HashMap<>();
    private final Map<String, Located<DataObject>> secrets = new HashMap<>();
    private final Map<String, Located<DataObject>> configMaps = new HashMap<>();
    private final List<String> skipped = new ArrayList<>();
    private @Nullable String namespace;

    private Manifests() {}

    /** Each path is a file, a folder of {@code .yaml}, {@code .yml} and {@code .json} files, or {@code -}. */
    public static Manifests read(List<Path> paths) throws IOException, InvalidInputException {
        Manifests manifests = new Manifests();
        List<Problem> problems = new ArrayList<>();
        for (Path path : paths) {
            for (YamlDocument document : documents(path)) {
                try {
                    manifests.add(document);
                } catch (InvalidInputException e) {
                    problems.addAll(e.problems());
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new InvalidInputException(problems);
        }
        for (Located<AgentSandbox> sandbox : manifests.sandboxes.values()) {
            sandbox.resource().getMetadata().setNamespace(requireNonNullElse(manifests.namespace, "default"));
            try {
                manifests.fillTemplate(sandbox.resource());
            } catch (InvalidInputException e) {
                throw sandbox.document().located(e);
            }
        }
        return manifests;
    }

    private static List<YamlDocument> documents(Path path) throws IOException, InvalidInputException {
        if (path.toString().equals("-")) {
            return YamlReader.read("standard input", System.in);
        }
        List<YamlDocument> documents = new ArrayList<>();
        for (Path each : filesIn(path)) {
            try (InputStream file = Files.newInputStream(each)) {
                documents.addAll(YamlReader.read(each.toString(), file));
            }
        }
        return documents;
    }

    public static List<Path> filesIn(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(entry -> entry.toString().matches(".*\\.(ya?ml|json)") && !Files.isDirectory(entry))
                    .sorted()
                    .toList();
        }
    }

    private void add(YamlDocument document) throws InvalidInputException {
        String kind = text(document, "kind");
        String apiVersion = text(document, "apiVersion");
        if (KINDS.contains(kind) && !apiVersion.equals(API_VERSION)) {
            throw document.refuse("apiVersion", "must be " + API_VERSION);
        }
        switch (apiVersion.equals("v1") || apiVersion.equals(API_VERSION) ? kind : "") {
            case "List" -> {
                for (int index = 0;
                        index < document.tree().path("items").size()
                                && document.tree().get("items").isArray();
                        index++) {
                    add(document.item("items", index));
                }
            }
            case "AgentSandbox" ->
                put(sandboxes, document, checked(document, new AgentSandbox(), Manifests::checkSandbox));
            case "ToolPolicy" -> put(policies, document, checked(document, new ToolPolicy(), Accepted::policy));
            case "ClusterToolPolicy" ->
                put(clusterPolicies, document, checked(document, new ClusterToolPolicy(), Accepted::clusterPolicy));
            case "ToolProfile" -> put(profiles, document, checked(document, new ToolProfile(), Accepted::profile));
            case "ClusterSandboxTemplate" ->
                put(templates, document, checked(document, new ClusterSandboxTemplate(), Template::accept));
            case "Secret" -> put(secrets, document, new DataObject(document, "data", "stringData"));
            case "ConfigMap" -> put(configMaps, document, new DataObject(document, "binaryData", "data"));
            default -> {
                if (apiVersion.startsWith(StrictResource.GROUP)) {
                    throw document.refuse("kind", "must be one of " + String.join(", ", KINDS));
                }
                skipped.add(document.locate("kind") + ": " + kind);
            }
        }
    }

    private interface Check<R> {
        void run(R resource) throws InvalidInputException;
    }

    private static <R extends StrictResource<?, ?>> R checked(YamlDocument document, R resource, Check<R> check)
            throws InvalidInputException {
        resource.setMetadata(new ObjectMetaBuilder()
                .withName(name(document, "name"))
                .withNamespace("default")
                .build());
        resource.setSpec(document.tree().get("spec"));
        try {
            for (Map.Entry<String, JsonNode> field : document.tree().properties()) {
                if (!TOP_FIELDS.contains(field.getKey())) {
                    throw new InvalidInputException(field.getKey(), "unknown field; if it belongs to spec, indent it");
                }
            }
            if (!(resource instanceof AgentSandbox sandbox)
                    || sandbox.templateUse().isEmpty()) {
                resource.parseSpec();
            }
            Crds.check(resource.getClass(), resource.getSpec());
            check.run(resource);
            return resource;
        } catch (InvalidInputException e) {
            throw document.located(e);
        }
    }

    private static void checkSandbox(AgentSandbox sandbox) throws InvalidInputException {
        if (sandbox.getMetadata().getName().length() > LONGEST_SANDBOX_NAME) {
            throw new InvalidInputException(
                    "metadata.name", "may have at most " + LONGEST_SANDBOX_NAME + " characters");
        }
        if (sandbox.templateUse().isEmpty()) {
            Sandbox.accept(sandbox);
        }
    }

    private void fillTemplate(AgentSandbox sandbox) throws InvalidInputException {
        TemplateUse use = sandbox.templateUse().orElse(null);
        if (use != null) {
            Located<ClusterSandboxTemplate> template =
                    templates.get(use.templateRef().name());
            if (template == null) {
                throw new InvalidInputException(
                        "spec.templateRef",
                        "the files hold no ClusterSandboxTemplate '"
                                + use.templateRef().name() + "'; add it with -f");
            }
            sandbox.useTemplate(Template.accept(template.resource()).fill(use.parameters()));
        }
    }

    private <T> void put(Map<String, Located<T>> known, YamlDocument document, T resource)
            throws InvalidInputException {
        if (document.tree().path("metadata").hasNonNull("namespace")) {
            String own = name(document, "namespace");
            if (namespace != null && !namespace.equals(own)) {
                throw document.refuse(
                        "metadata.namespace",
                        "is '" + own + "', and another resource is in '" + namespace
                                + "'; give the files of one namespace");
            }
            namespace = own;
        }
        String name = name(document, "name");
        Located<T> earlier = known.putIfAbsent(name, new Located<>(resource, document));
        if (earlier != null) {
            throw document.refuse(
                    "metadata.name",
                    "'" + name + "' is already defined at " + earlier.document().locate("") + "; keep one");
        }
    }

    private static String text(YamlDocument document, String field) throws InvalidInputException {
        if (!document.tree().path(field).isTextual()) {
            throw document.refuse(field, "is missing; each document needs apiVersion, kind and metadata.name");
        }
        return document.tree().get(field).asText();
    }

    private static String name(YamlDocument document, String field) throws InvalidInputException {
        String name = document.tree().path("metadata").path(field).textValue();
        if (name == null || !NAME.matcher(name).matches()) {
            throw document.refuse("metadata." + field, "must be a name of lower-case letters, digits, '-' and '.'");
        }
        return name;
    }

    public List<Located<AgentSandbox>> sandboxes() {
        return List.copyOf(sandboxes.values());
    }

    @Override
    public Optional<ToolPolicy> policy(String name) {
        return Optional.ofNullable(policies.get(name)).map(Located::resource);
    }

    @Override
    public Optional<ToolProfile> profile(String name) {
        return Optional.ofNullable(profiles.get(name)).map(Located::resource);
    }

    /** Files have no namespace labels, so every one applies. */
    @Override
    public List<ClusterToolPolicy> clusterPolicies() {
        return clusterPolicies.values().stream().map(Located::resource).toList();
    }

    List<Located<ToolPolicy>> allPolicies() {
        return List.copyOf(policies.values());
    }

    List<Located<ClusterToolPolicy>> allClusterPolicies() {
        return List.copyOf(clusterPolicies.values());
    }

    List<Located<ToolProfile>> allProfiles() {
        return List.copyOf(profiles.values());
    }

    /** Refuses generated text that would not load. */
    public static void check(String name, String yaml) throws IOException, InvalidInputException {
        Manifests manifests = new Manifests();
        for (YamlDocument document : YamlReader.read(name, new ByteArrayInputStream(yaml.getBytes(UTF_8)))) {
            manifests.add(document);
        }
    }

    public Optional<DataObject> secret(String name) {
        return Optional.ofNullable(secrets.get(name)).map(Located::resource);
    }

    public Optional<DataObject> configMap(String name) {
        return Optional.ofNullable(configMaps.get(name)).map(Located::resource);
    }

    /** The place and kind of each resource that only a cluster has a use for. */
    public List<String> skipped() {
        return List.copyOf(skipped);
    }
}
