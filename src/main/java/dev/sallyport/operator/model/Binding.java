package dev.sallyport.operator.model;

import dev.sallyport.policy.BuiltInProfiles;
import dev.sallyport.policy.PolicyValidation;
import dev.sallyport.protocol.PolicyBundle;
import dev.sallyport.resource.ToolPolicy;
import dev.sallyport.resource.ToolProfile;
import dev.sallyport.spec.PolicySpec;
import dev.sallyport.spec.ProfileSpec;
import dev.sallyport.spec.Reference;
import dev.sallyport.spec.SandboxSpec;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a sandbox's references to policies and profiles lead to. */
public sealed interface Binding {
    /** The ConfigMap that carries a bundle holds 1 MiB in all. */
    int MAX_BUNDLE_BYTES = 900 * 1024;

    record Resolved(PolicyBundle.InForce bundle) implements Binding {}

    /** A running sandbox then has every call denied. */
    record Missing(Finding finding) implements Binding {}

    /** A running sandbox then keeps its last good policy. */
    record Invalid(Finding finding) implements Binding {}

    /** Finds resources by name in the sandbox's namespace. */
    interface Lookup {
        Optional<ToolPolicy> policy(String name);

        Optional<ToolProfile> profile(String name);
    }

    static Binding of(SandboxSpec spec, Lookup lookup) {
        List<Binding> faults = new ArrayList<>();
        List<PolicyBundle.NamedPolicy> policies = new ArrayList<>();
        List<PolicyBundle.NamedProfile> profiles = new ArrayList<>();
        for (String name :
                spec.policyRefs().stream().map(Reference::name).sorted().toList()) {
            Optional<ToolPolicy> policy = lookup.policy(name);
            try {
                if (policy.isPresent()) {
                    policies.add(accept(policy.get()));
                } else {
                    faults.add(new Missing(Reason.MISSING_POLICY.because(
                            "ToolPolicy '" + name + "' does not exist; create it, or take it out of spec.policyRefs")));
                }
            } catch (InvalidInputException e) {
                faults.add(new Invalid(
                        Reason.INVALID_POLICY.because("ToolPolicy '" + name + "' is invalid: " + e.getMessage())));
            }
        }
        for (String name : customProfiles(spec)) {
            Optional<ToolProfile> profile = lookup.profile(name);
            try {
                if (profile.isPresent()) {
                    profiles.add(accept(profile.get()));
                } else {
                    faults.add(new Missing(Reason.MISSING_PROFILE.because(
                            "ToolProfile '" + name + "' does not exist; create it, or use a built-in one: "
                                    + String.join(", ", BuiltInProfiles.names()))));
                }
            } catch (InvalidInputException e) {
                faults.add(new Invalid(
                        Reason.INVALID_PROFILE.because("ToolProfile '" + name + "' is invalid: " + e.getMessage())));
            }
        }
        return faults.stream()
                .filter(Missing.class::isInstance)
                .findFirst()
                .or(() -> faults.stream().findFirst())
                .orElseGet(() -> withinLimit(new PolicyBundle.InForce(policies, profiles)));
    }

    static PolicyBundle.NamedPolicy accept(ToolPolicy policy) throws InvalidInputException {
        PolicySpec spec = policy.parseSpec();
        PolicyValidation.check(spec);
        return new PolicyBundle.NamedPolicy(policy.getMetadata().getName(), spec);
    }

    static PolicyBundle.NamedProfile accept(ToolProfile profile) throws InvalidInputException {
        ProfileSpec spec = profile.parseSpec();
        PolicyValidation.check(profile.getMetadata().getName(), spec);
        return new PolicyBundle.NamedProfile(profile.getMetadata().getName(), spec);
    }

    static List<String> customProfiles(SandboxSpec spec) {
        return spec.servers().stream()
                .map(server -> server.profileRef().name())
                .filter(name -> !BuiltInProfiles.names().contains(name))
                .distinct()
                .sorted()
                .toList();
    }

    private static Binding withinLimit(PolicyBundle.InForce bundle) {
        int bytes = Json.bytes(bundle).length;
        return bytes <= MAX_BUNDLE_BYTES
                ? new Resolved(bundle)
                : new Invalid(Reason.INVALID_POLICY.because("The policies and profiles come to " + bytes
                        + " bytes, and the limit is " + MAX_BUNDLE_BYTES + "; bind fewer rules"));
    }

    default Finding finding() {
        return Reason.RESOLVED.because("Every policy and profile exists and is valid.");
    }

    /** What a running kernel must have, given what it has now. */
    default PolicyBundle forRunningKernel(Optional<PolicyBundle> current) {
        return switch (this) {
            case Resolved resolved -> resolved.bundle();
            case Missing missing -> new PolicyBundle.Revoked(missing.finding().message());
            case Invalid invalid ->
                current.orElseGet(
                        () -> new PolicyBundle.Revoked(invalid.finding().message()));
        };
    }
}
