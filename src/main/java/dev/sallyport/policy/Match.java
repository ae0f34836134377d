package dev.sallyport.policy;

import dev.sallyport.spec.MatchSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule's {@code match}, or one entry of its {@code unless}. */
final class Match {
    private final MatchSpec spec;
    private final @Nullable List<SandboxPath> within;

    Match(MatchSpec spec) {
        this.spec = spec;
        this.within = spec.within() == null
                ? null
                : spec.within().stream().map(SandboxPath::of).toList();
    }

    Truth holds(NormalisedCall call, Facet facet, NamedFolders folders) {
        boolean named = admits(spec.servers(), call.server())
                && admits(spec.profiles(), call.profile())
                && admits(spec.tools(), call.tool())
                && (spec.roles() == null
                        || (facet instanceof Facet.OfArgument argument
                                && spec.roles().contains(argument.role())));
        return named ? isWithin(facet, folders) : Truth.NO;
    }

    private Truth isWithin(Facet facet, NamedFolders folders) {
        if (within == null) {
            return Truth.YES;
        }
        return switch (facet) {
            case Facet.Bare _ -> Truth.NO;
            case Facet.Unstated _ -> Truth.DOUBTFUL;
            case Facet.OnPath path ->
                within.stream().map(folder -> folders.contains(folder, path)).reduce(Truth.NO, Truth::or);
        };
    }

    private static boolean admits(@Nullable List<String> names, String name) {
        return names == null || names.contains(name);
    }
}
