package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.local.LocalRedis;
import dev.podium.local.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Map;

/** A Redis that speaks only TLS and has the documented users. This JVM trusts it until it is closed. */
record TlsRedis(LocalRedis server, Map<String, String> trust) implements AutoCloseable {
    private static final String STORE_PASSWORD = "changeit";

    static TlsRedis start(Path dir) throws IOException, InterruptedException, GeneralSecurityException {
        Files.createDirectories(dir);
        String openssl = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis"
                + " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
        assertThat(new ProcessBuilder(openssl.split(" "))
                        .directory(dir.toFile())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream pem = Files.newInputStream(dir.resolve("cert.pem"));
                OutputStream file = Files.newOutputStream(dir.resolve("trust.p12"))) {
            store.setCertificateEntry(
                    "redis", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            store.store(file, STORE_PASSWORD.toCharArray());
        }
        Map<String, String> trust = Map.of(
                "javax.net.ssl.trustStore",
                dir.resolve("trust.p12").toString(),
                "javax.net.ssl.trustStorePassword",
                STORE_PASSWORD);
        trust.forEach(System::setProperty);
        int port = Ports.free();
        String tls = "--port 0 --tls-port " + port
                + " --tls-auth-clients no --tls-cert-file cert.pem --tls-key-file key.pem";
        return new TlsRedis(LocalRedis.start(dir, port, DocumentedUsers.redisOptions(tls.split(" "))), trust);
    }

    String uri() {
        return server.uri().replace("redis:", "rediss:");
    }

    @Override
    public void close() {
        trust.keySet().forEach(System::clearProperty);
        server.kill();
    }
}
