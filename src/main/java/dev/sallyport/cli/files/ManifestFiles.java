package dev.sallyport.cli.files;

import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the documents that a path stands for. */
public final class ManifestFiles {
    private ManifestFiles() {}

    static List<YamlDocument> documents(Path path) throws IOException, InvalidInputException {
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
}
