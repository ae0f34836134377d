package dev.sallyport.policy.host;

import static java.util.Objects.requireNonNullElse;

import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Printable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An http or https URL. It is put together again from its parts, so that every reader finds the same host in it. */
public record WebUrl(String scheme, String user, Host host, int port, String path, String rest) {
    private static final int LONGEST = 16 * 1024;
    private static final Pattern PARTS = Pattern.compile(
            "(?i)(?<scheme>https?)://(?<user>[-\\w.~:%+]*@)?(?<host>\\[[^]/]*]|[^/?#:@\\\\]+)(:(?<port>\\d{0,5}))?(?<path>/[^?#\\\\]*)?(?<rest>[?#].*)?");

    public static WebUrl parse(String text) throws InvalidInputException {
        if (text.length() > LONGEST || !Printable.of(text).equals(text) || text.endsWith(" ")) {
            throw new InvalidInputException(
                    "is longer than " + LONGEST + " characters, or holds a control character, or ends in a space");
        }
        Matcher parts = PARTS.matcher(text);
        if (!parts.matches()) {
            throw new InvalidInputException("must be http:// or https://, a host, and a path with no backslash");
        }
        String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
        String digits = requireNonNullElse(parts.group("port"), "");
        int port = digits.isEmpty() ? defaultPort(scheme) : Integer.parseInt(digits);
        if (port < 1 || port > 65535) {
            throw new InvalidInputException("has a port outside 1 to 65535");
        }
        return new WebUrl(
                scheme,
                requireNonNullElse(parts.group("user"), ""),
                Host.parse(parts.group("host")),
                port,
                withoutDots(requireNonNullElse(parts.group("path"), "/")).replace(" ", "%20"),
                requireNonNullElse(parts.group("rest"), "").replace(" ", "%20"));
    }

    /** Resolves {@code .} and {@code ..} as a browser does, also where they are percent-encoded. */
    public static String withoutDots(String path) {
        Deque<String> kept = new ArrayDeque<>();
        String[] segments = path.substring(1).split("/", -1);
        for (int index = 0; index < segments.length; index++) {
            String decoded = segments[index].replace("%2e", ".").replace("%2E", ".");
            if (decoded.equals("..")) {
                kept.pollLast();
            }
            if (!decoded.equals(".") && !decoded.equals("..")) {
                kept.addLast(segments[index]);
            } else if (index == segments.length - 1) {
                kept.addLast("");
            }
        }
        return "/" + String.join("/", kept);
    }

    private static int defaultPort(String scheme) {
        return scheme.equals("https") ? 443 : 80;
    }

    public Destination destination() {
        return new Destination(host, null, !host.rooted());
    }

    @Override
    public String toString() {
        return scheme + "://" + user + host + (port == defaultPort(scheme) ? "" : ":" + port) + path + rest;
    }
}
