package dev.sallyport.text;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedConstructor;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes parsed records keep what their types promise the null checker: a component is required unless it is
 * {@code @Nullable}, an absent list is empty, and no list holds a null.
 */
final class RecordNullness extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
        return component(member).map(RecordNullness::nullHandling).orElseGet(() -> super.findSetterInfo(member));
    }

    private static JsonSetter.Value nullHandling(RecordComponent component) {
        if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            return JsonSetter.Value.construct(Nulls.SET, Nulls.FAIL);
        }
        boolean collection = component.getType() == List.class || component.getType() == Map.class;
        return JsonSetter.Value.construct(collection ? Nulls.AS_EMPTY : Nulls.FAIL, Nulls.FAIL);
    }

    private static Optional<RecordComponent> component(Annotated annotated) {
        if (!(annotated instanceof AnnotatedMember member)
                || !member.getDeclaringClass().isRecord()) {
            return Optional.empty();
        }
        RecordComponent[] components = member.getDeclaringClass().getRecordComponents();
        if (member instanceof AnnotatedParameter parameter
                && parameter.getOwner() instanceof AnnotatedConstructor constructor
                && constructor.getParameterCount() == components.length) {
            return Optional.of(components[parameter.getIndex()]);
        }
        return Optional.empty();
    }
}
