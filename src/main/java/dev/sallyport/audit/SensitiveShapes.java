package dev.sallyport.audit;

import java.util.regex.Pattern;

/** Finds well-known tokens and card numbers, which the kernel does not know as credentials. */
final class SensitiveShapes {
    private static final Pattern TOKEN = Pattern.compile("\\b(?:"
            + String.join(
                    "|",
                    "gh[pousr]_[A-Za-z0-9]{36,255}",
                    "github_pat_\\w{22,255}",
                    "glpat-[-\\w]{20,255}",
                    "npm_[A-Za-z0-9]{36}",
                    "(?:AKIA|ASIA)[A-Z0-9]{16}",
                    "AIza[-\\w]{35}",
                    "xox[abprs]-[-A-Za-z0-9]{10,255}",
                    "sk-[-\\w]{20,255}",
                    "[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}",
                    "eyJ[-\\w]{8,512}+\\.eyJ[-\\w]{8,8192}+\\.[-\\w]{8,1024}",
                    "PRIVATE KEY-----\\s{1,4}[A-Za-z0-9+/=\\r\\n]{32,16384}")
            + ")");
    private static final Pattern CARD =
            Pattern.compile("(?<![-\\w.])(?:4\\d|5[1-5]|2[2-7]|3[47]|6[05])\\d\\d(?:[ -]?\\d){11,12}(?![-\\w])");
    private static final int SHORTEST = 15;

    private SensitiveShapes() {}

    /** The ends that stay tell a reader what kind of thing it was, and which. */
    static String mask(String text) {
        if (text.length() < SHORTEST) {
            return text;
        }
        String withoutTokens =
                TOKEN.matcher(text).replaceAll(found -> found.group().substring(0, 3) + Redactor.MASK);
        return CARD.matcher(withoutTokens)
                .replaceAll(found -> passesLuhn(found.group())
                        ? Redactor.MASK + found.group().substring(found.group().length() - 4)
                        : found.group());
    }

    private static boolean passesLuhn(String number) {
        String digits = number.replaceAll("\\D", "");
        int sum = 0;
        for (int place = 0; place < digits.length(); place++) {
            int digit = (digits.charAt(digits.length() - 1 - place) - '0') * (1 + place % 2);
            sum += digit / 10 + digit % 10;
        }
        return sum % 10 == 0;
    }
}
