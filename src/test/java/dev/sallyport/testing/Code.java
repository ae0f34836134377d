package dev.sallyport.testing;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Set;
import java.util.stream.Collectors;

/** The product's classes, for rules about their structure. */
public final class Code {
    public static final JavaClasses PRODUCT = new ClassFileImporter().importPath("target/classes");

    private Code() {}

    /** Each method that calls one of this name in this class, as {@code Class.method}. */
    public static Set<String> callersOf(String owner, String method) {
        return PRODUCT.get("dev.sallyport." + owner).getCodeUnits().stream()
                .filter(unit -> unit.getName().equals(method))
                .flatMap(unit -> unit.getAccessesToSelf().stream())
                .map(access -> access.getOriginOwner().getSimpleName() + "."
                        + access.getOrigin().getName())
                .collect(Collectors.toSet());
    }
}
