package dev.sallyport.policy.host;

import dev.sallyport.text.InvalidInputException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A git remote, as it is sent.
 *
 * @param destination absent for a remote given by name, which only the repository's own settings explain
 */
public record GitRemote(String text, @Nullable Destination destination) {
    private static final Pattern NAME = Pattern.compile("\\w[-\\w.]{0,127}");
    private static final String LOGIN = "(\\w[-\\w.]*@)?(?<host>\\[[^]/]*]|\\w[-\\w.]*)";
    private static final Pattern SSH = Pattern.compile("(ssh|git)://" + LOGIN + "(:\\d{1,5})?(?<path>/.*)");
    private static final Pattern SCP = Pattern.compile(LOGIN + ":(?!//)(?<path>.*)");
    private static final Pattern SEGMENT = Pattern.compile("(?!-|\\.\\.?$)[-\\w.~+]+");
    private static final Pattern WEB = Pattern.compile("(?i)https?://[^/?#]*(?<path>/[^?#]*)");

    public static GitRemote parse(String text) throws InvalidInputException {
        if (NAME.matcher(text).matches()) {
            return new GitRemote(text, null);
        }
        Matcher web = WEB.matcher(text);
        if (web.matches()) {
            WebUrl url = WebUrl.parse(text);
            return new GitRemote(
                    url.toString(),
                    new Destination(
                            url.host(),
                            repository(web.group("path")),
                            !url.host().rooted()));
        }
        for (Pattern form : List.of(SSH, SCP)) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                // ssh looks the host up in its own settings as it is written, so it is sent as it is.
                Host host = Host.parse(parts.group("host"));
                return new GitRemote(
                        text,
                        new Destination(
                                host,
                                repository(parts.group("path")),
                                host.name().equals(parts.group("host"))));
            }
        }
        throw new InvalidInputException("must be a remote's name, an https, http, ssh or git URL, or user@host:path");
    }

    static String repository(String path) throws InvalidInputException {
        String repository = path.replaceFirst("^/", "").replaceFirst("(\\.git)?/?$", "");
        if (!Stream.of(repository.split("/", -1)).allMatch(SEGMENT.asMatchPredicate()) || repository.endsWith(".git")) {
            throw new InvalidInputException("must name a repository in letters, digits and -_.~+, with no '..'");
        }
        return repository;
    }
}
