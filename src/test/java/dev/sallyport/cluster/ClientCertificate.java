package dev.sallyport.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** A user's certificate, signed by the cluster. Both parts are PEM in base64. */
record ClientCertificate(String certificate, String key) {
    static ClientCertificate issue(TestNamespace namespace, String user, String group) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String request = pem(new JcaPKCS10CertificationRequestBuilder(
                        new X500Principal("CN=" + user + ",O=" + group), keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
        String name = namespace.name + "-" + user;
        namespace.apply("""
                apiVersion: certificates.k8s.io/v1
                kind: CertificateSigningRequest
                metadata: {name: %s}
                spec: {request: %s, signerName: kubernetes.io/kube-apiserver-client, usages: [client auth], expirationSeconds: 3600}
                """.formatted(name, request));
        namespace.kubectl("certificate", "approve", name).output();
        String signed = Cluster.eventually()
                .until(
                        () -> namespace
                                .get("csr/" + name)
                                .at("/status/certificate")
                                .asText(),
                        text -> !text.isEmpty());
        return new ClientCertificate(signed, pem(keys.getPrivate()));
    }

    ObjectNode asKubeconfigUser() {
        return Json.object().put("client-certificate-data", certificate).put("client-key-data", key);
    }

    private static String pem(Object object) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(object);
        }
        return Base64.getEncoder().encodeToString(text.toString().getBytes(UTF_8));
    }
}
