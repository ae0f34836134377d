package dev.sallyport.policy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.protocol.Decision;
import dev.sallyport.protocol.KernelConfig;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.text.InvalidInputException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a policy bundle, bound to one sandbox's servers and volumes. A call sees one version throughout. */
public final class BoundPolicy {
    private final String digest;
    private final Policy policy;
    private final Map<String, Normaliser> normalisers;
    private final @Nullable String revocation;

    private BoundPolicy(
            String digest, Policy policy, Map<String, Normaliser> normalisers, @Nullable String revocation) {
        this.digest = digest;
        this.policy = policy;
        this.normalisers = normalisers;
        this.revocation = revocation;
    }

    /** {@code folders} gives each volume's real folder by its name. */
    public static BoundPolicy of(PolicyBundle bundle, KernelConfig config, Map<String, Path> folders)
            throws InvalidInputException {
        Map<String, MountedVolume> volumes = new LinkedHashMap<>();
        config.volumes()
                .forEach(volume -> volumes.put(
                        volume.name(),
                        new MountedVolume(
                                SandboxPath.of(volume.mountPath()), requireNonNull(folders.get(volume.name())))));
        PathResolver allVolumes = new PathResolver(List.copyOf(volumes.values()));
        return switch (bundle) {
            case PolicyBundle.Revoked revoked ->
                new BoundPolicy(bundle.digest(), new Policy(List.of(), allVolumes), Map.of(), revoked.reason());
            case PolicyBundle.InForce inForce -> {
                for (PolicyBundle.NamedPolicy named : inForce.policies()) {
                    PolicyValidation.check(named.spec());
                }
                Map<String, Normaliser> normalisers = new HashMap<>();
                for (KernelConfig.Server server : config.servers()) {
                    PathResolver own = new PathResolver(server.volumes().stream()
                            .map(name -> requireNonNull(volumes.get(name)))
                            .toList());
                    normalisers.put(server.name(), new Normaliser(server.name(), profileOf(server, inForce), own));
                }
                yield new BoundPolicy(bundle.digest(), new Policy(inForce.policies(), allVolumes), normalisers, null);
            }
        };
    }

    private static Profile profileOf(KernelConfig.Server server, PolicyBundle.InForce bundle)
            throws InvalidInputException {
        for (PolicyBundle.NamedProfile named : bundle.profiles()) {
            if (named.name().equals(server.profile())) {
                PolicyValidation.check(named.name(), named.spec());
                return Profile.Listed.of(named.name(), named.spec());
            }
        }
        return BuiltInProfiles.find(server.profile())
                .orElseThrow(() -> new InvalidInputException("profiles", "'" + server.profile() + "' is missing"));
    }

    public String digest() {
        return digest;
    }

    public NormalisedCall normalise(String server, String tool, ObjectNode arguments, JsonNode inputSchema)
            throws CallStoppedException {
        if (revocation != null) {
            throw new CallStoppedException(Cause.POLICY_REVOKED, "Every call is denied: " + revocation);
        }
        return normaliser(server).normalise(tool, arguments, inputSchema);
    }

    public Decision evaluate(NormalisedCall call) {
        return policy.evaluate(call);
    }

    public boolean stillResolvesAsJudged(NormalisedCall call) {
        return normaliser(call.server()).stillResolvesAsJudged(call);
    }

    private Normaliser normaliser(String server) {
        return requireNonNull(normalisers.get(server));
    }
}
