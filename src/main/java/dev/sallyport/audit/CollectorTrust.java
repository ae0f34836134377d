package dev.sallyport.audit;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS settings that trust the collector's own authority and no other. */
public final class CollectorTrust {
    private CollectorTrust() {}

    public static SSLContext of(byte[] authorityPem, KeyManager... clientKeys)
            throws GeneralSecurityException, IOException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keyStore(authorityPem));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(clientKeys, trust.getTrustManagers(), null);
        return context;
    }

    private static KeyStore keyStore(byte[] pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate authority :
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem))) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        return store;
    }
}
