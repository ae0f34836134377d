package dev.sallyport.collector;

import dev.sallyport.text.InvalidInputException;
import io.vertx.core.MultiMap;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's parameters. A misspelt or repeated one is refused, where ignoring it would widen the answer. */
final class Query {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][-.a-z0-9]{0,252}");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}");

    private final MultiMap parameters;

    Query(MultiMap parameters, String... known) throws InvalidInputException {
        for (String name : parameters.names()) {
            if (!List.of(known).contains(name) || parameters.getAll(name).size() > 1) {
                throw new InvalidInputException(
                        name, "is unknown or repeated; the parameters here are " + String.join(", ", known));
            }
        }
        this.parameters = parameters;
    }

    @Nullable
    String name(String parameter) throws InvalidInputException {
        String value = parameters.get(parameter);
        if (value != null && !NAME.matcher(value).matches()) {
            throw new InvalidInputException(
                    parameter, "must be a Kubernetes name: lower-case letters, digits, '-' and '.'");
        }
        return value;
    }

    long number(String parameter, long absent) throws InvalidInputException {
        String value = parameters.get(parameter);
        if (value == null) {
            return absent;
        }
        if (!NUMBER.matcher(value).matches() || new BigInteger(value).bitLength() >= Long.SIZE) {
            throw new InvalidInputException(parameter, "must be a whole number, 0 or more");
        }
        return Long.parseLong(value);
    }

    String requiredName(String parameter) throws InvalidInputException {
        String value = name(parameter);
        if (value == null) {
            throw new InvalidInputException(parameter, "is needed");
        }
        return value;
    }
}
