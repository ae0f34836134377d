package dev.sallyport.testing;

/** Chromium, driven by {@code src/test/browser/visit.mjs}. Its screenshots go to {@code target/screenshots}. */
public final class Browser {
    public static final String VARIABLE = "SALLYPORT_TEST_CHROMIUM";

    private Browser() {}

    public static String visit(String scenario, String url, String token) {
        return Program.run("node", "src/test/browser/visit.mjs", scenario, url, token)
                .output();
    }
}
