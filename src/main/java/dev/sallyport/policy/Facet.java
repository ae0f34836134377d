package dev.sallyport.policy;

import dev.sallyport.protocol.FacetRecord;
import dev.sallyport.spec.Role;
import java.util.Optional;

/** One thing that a call does, which rules judge on its own. */
public sealed interface Facet {
    /** The only facet of a call that has no argument with a role. */
    record Bare() implements Facet {}

    /** A facet that comes from an argument. */
    sealed interface OfArgument extends Facet {
        String argument();

        Role role();
    }

    record OnPath(String argument, Role role, SandboxPath path, boolean recursive) implements OfArgument {}

    /** The argument is absent or empty, so the server chooses, and the kernel cannot know what. */
    record Unstated(String argument, Role role) implements OfArgument {}

    default Optional<FacetRecord> forAudit() {
        return switch (this) {
            case Bare _ -> Optional.empty();
            case OnPath facet ->
                Optional.of(new FacetRecord(facet.role().written(), facet.path().toString()));
            case Unstated facet -> Optional.of(new FacetRecord(facet.role().written(), null));
        };
    }
}
