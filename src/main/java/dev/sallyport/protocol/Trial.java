package dev.sallyport.protocol;

import java.util.List;

/** The rules with {@code enforcement: Audit} that matched a call, and its decision had they been enforced. */
public record Trial(List<String> rules, String decision, String rule) {
    public static final int MAX_RULES = 64;
}
