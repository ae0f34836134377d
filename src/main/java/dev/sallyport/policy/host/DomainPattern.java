package dev.sallyport.policy.host;

import dev.sallyport.text.InvalidInputException;

/** An entry of {@code domains}, or a host that a tunnel may reach. */
public sealed interface DomainPattern {
    boolean covers(Host host);

    /** {@code *}. */
    record AnyPublicName() implements DomainPattern {
        @Override
        public boolean covers(Host host) {
            return host.isPublicName();
        }

        @Override
        public String toString() {
            return "*";
        }
    }

    /** {@code *.example.com}, which does not cover {@code example.com} itself. */
    record Below(String parent) implements DomainPattern {
        @Override
        public boolean covers(Host host) {
            return !host.isAddress() && host.name().endsWith("." + parent);
        }

        @Override
        public String toString() {
            return "*." + parent;
        }
    }

    record Exact(String name) implements DomainPattern {
        @Override
        public boolean covers(Host host) {
            return host.name().equals(name);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** {@code github.com/acme/*}, for git remotes alone. */
    record Repositories(DomainPattern hosts, String path) implements DomainPattern {
        @Override
        public boolean covers(Host host) {
            return hosts.covers(host);
        }

        @Override
        public String toString() {
            return hosts + "/" + path;
        }
    }

    static DomainPattern parse(String text) throws InvalidInputException {
        int slash = text.indexOf('/');
        try {
            if (slash < 0) {
                return ofHosts(text);
            }
            String path = text.substring(slash).replaceFirst("(\\.git)?/?$", "");
            GitRemote.repository(path.replace('*', 'x'));
            return new Repositories(ofHosts(text.substring(0, slash)), path.substring(1));
        } catch (InvalidInputException e) {
            throw new InvalidInputException("must be a host, *.host, * or host/owner/repo, with no scheme or port");
        }
    }

    private static DomainPattern ofHosts(String text) throws InvalidInputException {
        if (text.equals("*")) {
            return new AnyPublicName();
        }
        boolean below = text.startsWith("*.");
        Host host = Host.parse(below ? text.substring(2) : text);
        if (below && host.isAddress()) {
            throw new InvalidInputException("an address has no names below it");
        }
        return below ? new Below(host.name()) : new Exact(host.name());
    }
}
