package dev.sallyport.audit.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.util.Base64;
import java.util.Locale;

/** A statement as JSON text, and the Ed25519 signature of exactly those bytes, in base64. */
public record Signed(String statement, String signature) {
    public <T extends Statement> T verified(PublicKey key, Class<T> type) throws InvalidInputException {
        try {
            Signature check = Signature.getInstance(Keys.ALGORITHM);
            check.initVerify(key);
            check.update(statement.getBytes(UTF_8));
            if (check.verify(Base64.getDecoder().decode(signature))) {
                return Json.read(statement.getBytes(UTF_8), type);
            }
            throw new SignatureException();
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new InvalidInputException("a " + type.getSimpleName().toLowerCase(Locale.ROOT)
                    + " is not signed by key " + Keys.fingerprint(key));
        }
    }
}
