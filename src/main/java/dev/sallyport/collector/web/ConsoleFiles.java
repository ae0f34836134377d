package dev.sallyport.collector.web;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The console's own files. It loads nothing else, and keeps no cookie, so no other site can act in a user's name. */
public final class ConsoleFiles {
    public static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html",
            "css",
            "text/css",
            "js",
            "text/javascript",
            "svg",
            "image/svg+xml",
            "yaml",
            "application/yaml");

    /** One file. */
    public static final class Asset {
        public final String type;
        public final byte[] content;

        private Asset(String type, byte[] content) {
            this.type = type;
            this.content = content;
        }
    }

    private ConsoleFiles() {}

    public static Asset find(String name) throws IOException {
        String file = name.isEmpty() ? "index.html" : name;
        String type = file.matches("[-a-z]+\\.[a-z]+") ? TYPES.get(file.substring(file.indexOf('.') + 1)) : null;
        try (InputStream content = type == null ? null : ConsoleFiles.class.getResourceAsStream("/console/" + file)) {
            if (content == null) {
                throw new FileNotFoundException("there is no such file");
            }
            return new Asset(type + "; charset=utf-8", content.readAllBytes());
        }
    }
}
