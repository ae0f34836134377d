package dev.sallyport.policy;

import static java.util.Objects.requireNonNull;

import dev.sallyport.spec.ProfileSpec;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The profiles that ship with Sallyport. */
public final class BuiltInProfiles {
    private static final List<String> LISTED = List.of("filesystem");
    /** Kept free for the profiles of these common servers, so that no ToolProfile changes meaning with an upgrade. */
    private static final List<String> RESERVED = List.of("fetch", "git", "github", "memory");

    private BuiltInProfiles() {}

    public static List<String> names() {
        return Stream.concat(LISTED.stream(), Stream.of(Profile.Opaque.NAME)).toList();
    }

    static boolean isReserved(String name) {
        return names().contains(name) || RESERVED.contains(name);
    }

    public static Optional<Profile> find(String name) {
        if (name.equals(Profile.Opaque.NAME)) {
            return Optional.of(new Profile.Opaque());
        }
        return LISTED.contains(name) ? Optional.of(load(name)) : Optional.empty();
    }

    private static Profile load(String name) {
        try (InputStream file =
                requireNonNull(BuiltInProfiles.class.getResourceAsStream("/profiles/" + name + ".json"))) {
            return Profile.Listed.of(name, Json.read(file.readAllBytes(), ProfileSpec.class));
        } catch (IOException | InvalidInputException e) {
            throw new IllegalStateException("Built-in profile " + name + " is broken", e);
        }
    }
}
