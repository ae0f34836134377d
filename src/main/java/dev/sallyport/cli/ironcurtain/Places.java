package dev.sallyport.cli.ironcurtain;

import dev.sallyport.text.InvalidInputException;
import java.nio.file.Path;

/** The folders that IronCurtain's paths depend on. */
public record Places(Path workspace, Path home) {
    String absolute(String field, String path) throws InvalidInputException {
        String expanded = path.equals("~") || path.startsWith("~/") ? home + path.substring(1) : path;
        if (!expanded.startsWith("/") || expanded.indexOf('\0') >= 0) {
            throw new InvalidInputException(field, "must be an absolute path, or start with ~/");
        }
        return Path.of(expanded).normalize().toString();
    }
}
