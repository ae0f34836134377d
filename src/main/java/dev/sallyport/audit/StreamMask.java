package dev.sallyport.audit;

import com.google.common.base.Strings;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Masks credentials in bytes that pass in parts. It holds back only an end that could be the start of one, so an event
 * stream is not delayed, and it keeps the length, so framing holds.
 */
public final class StreamMask {
    private final List<String> forms;
    private String held = "";

    /** Each character of a form stands for one byte. */
    StreamMask(List<String> forms) {
        this.forms = forms;
    }

    public byte[] pass(byte[] part) {
        String text = held + new String(part, StandardCharsets.ISO_8859_1);
        for (String form : forms) {
            if (text.contains(form)) {
                text = text.replace(
                        form, Strings.padEnd(Redactor.MASK, form.length(), '*').substring(0, form.length()));
            }
        }
        int safe = text.length();
        for (String form : forms) {
            for (int at = Math.max(0, text.length() - form.length() + 1); at < safe; at++) {
                if (text.regionMatches(at, form, 0, text.length() - at)) {
                    safe = at;
                }
            }
        }
        held = text.substring(safe);
        return text.substring(0, safe).getBytes(StandardCharsets.ISO_8859_1);
    }

    public byte[] finish() {
        return held.getBytes(StandardCharsets.ISO_8859_1);
    }
}
