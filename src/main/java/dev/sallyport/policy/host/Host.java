package dev.sallyport.policy.host;

import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import com.ibm.icu.text.IDNA;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Printable;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A host in the form that the URL Standard gives it: lower case and ASCII, or an address in its usual spelling.
 *
 * @param name an IPv6 address keeps its brackets; a name has no dot at its end
 * @param rooted whether it was written with that dot, which some servers take for another site
 */
public record Host(String name, boolean isAddress, boolean rooted) {
    private static final int LONGEST = 253;
    private static final Pattern NAME = Pattern.compile("[-_a-z0-9]{1,63}(\\.[-_a-z0-9]{1,63})*");
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(.*\\.)?(\\d+|0x[0-9a-f]*)");
    private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-fA-F:.]*:[0-9a-fA-F:.]*]");
    private static final Pattern INTERNAL =
            Pattern.compile(".*\\.(localhost|local|internal|arpa)|.*\\..*\\.(svc|pod)(\\..*)?");
    private static final Pattern FOR_EXAMPLES = Pattern.compile(".*\\.(example|test)");

    public static Host parse(String text) throws InvalidInputException {
        if (IPV6.matcher(text).matches()) {
            return ipv6(text.substring(1, text.length() - 1));
        }
        if (text.length() > LONGEST + 1 || !Printable.of(text).equals(text)) {
            throw new InvalidInputException("has a host that is too long, or holds an invisible character");
        }
        String lower = text.toLowerCase(Locale.ROOT);
        String ascii = text.chars().allMatch(unit -> unit < 0x80) && !lower.contains("xn--")
                ? lower
                : International.toAscii(text);
        boolean rooted = ascii.endsWith(".");
        String name = rooted ? ascii.substring(0, ascii.length() - 1) : ascii;
        if (name.length() > LONGEST || !NAME.matcher(name).matches()) {
            throw new InvalidInputException("has a malformed host");
        }
        return ENDS_IN_NUMBER.matcher(name).matches() ? ipv4(name) : new Host(name, false, rooted);
    }

    private static Host ipv4(String text) throws InvalidInputException {
        try {
            return new Host(Inet4Address.ofPosixLiteral(text).getHostAddress(), true, false);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("has a host that ends in a number, and is no IPv4 address");
        }
    }

    private static Host ipv6(String text) throws InvalidInputException {
        if (!InetAddresses.isInetAddress(text) || !(InetAddresses.forString(text) instanceof Inet6Address address)) {
            throw new InvalidInputException("has a malformed IPv6 address, or an IPv4 address written as one");
        }
        return new Host(InetAddresses.toUriString(address), true, false);
    }

    /** False for what may lead into the pod, the cluster or the company: a name that no registry gives out does. */
    public boolean isPublicName() {
        return !isAddress
                && !INTERNAL.matcher(name).matches()
                && (FOR_EXAMPLES.matcher(name).matches()
                        || (InternetDomainName.isValid(name)
                                && name.contains(".")
                                && InternetDomainName.from(name).hasRegistrySuffix()));
    }

    @Override
    public String toString() {
        return rooted ? name + "." : name;
    }

    /** In a class of its own, so that its tables are loaded only for a host that needs them. */
    private static final class International {
        private static final IDNA UTS_46 =
                IDNA.getUTS46Instance(IDNA.CHECK_BIDI | IDNA.CHECK_CONTEXTJ | IDNA.NONTRANSITIONAL_TO_ASCII);
        private static final Set<IDNA.Error> TOLERATED =
                Set.of(IDNA.Error.LEADING_HYPHEN, IDNA.Error.TRAILING_HYPHEN, IDNA.Error.HYPHEN_3_4);

        static String toAscii(String text) throws InvalidInputException {
            IDNA.Info info = new IDNA.Info();
            String ascii = UTS_46.nameToASCII(text, new StringBuilder(), info).toString();
            if (!TOLERATED.containsAll(info.getErrors())) {
                throw new InvalidInputException("has a host that is no valid international name");
            }
            return ascii;
        }
    }
}
