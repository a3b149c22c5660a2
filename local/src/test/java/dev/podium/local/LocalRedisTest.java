package dev.podium.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalRedisTest {
    @TempDir
    Path dir;

    @Test
    void evictsNothingAndComesBackEmptyOnItsPort() {
        try (LocalRedis redis = LocalRedis.start(dir.resolve("with a space"), 0)) {
            assertThat(redis.uri()).isEqualTo("redis://127.0.0.1:" + redis.port());
            assertThat(Resp.call(redis, "CONFIG GET maxmemory-policy")).endsWith("noeviction");
            assertThat(Resp.call(redis, "SET apple 1")).isEqualTo("+OK");

            redis.restart();

            assertThat(Resp.call(redis, "DBSIZE")).isEqualTo(":0");
        }
    }

    @Test
    void stoppingSavesAndKillingDoesNot() {
        try (LocalRedis redis = LocalRedis.start(dir, 0, "--save", "3600 1")) {
            Resp.call(redis, "SET apple saved");
            redis.restart();
            Resp.call(redis, "SET apple lost");

            redis.kill();
            assertThat(Ports.isFree(redis.port())).isTrue();
            redis.restart();

            assertThat(Resp.call(redis, "GET apple")).endsWith("saved");
        }
    }

    @Test
    void startWaitsUntilTheDataIsLoaded() {
        String[] slowToLoad = {"--key-load-delay", "2000", "--loading-process-events-interval-bytes", "1024"};
        try (LocalRedis redis = LocalRedis.start(dir, 0, slowToLoad)) {
            Resp.call(redis, "EVAL \"for i = 1, 200 do redis.call('SET', i, redis.sha1hex(i)) end\" 0");
            Resp.call(redis, "SAVE");

            redis.restart();

            assertThat(Resp.call(redis, "DBSIZE")).isEqualTo(":200");
        }
    }

    @Test
    void startsWithAPassword() {
        try (LocalRedis redis = LocalRedis.start(dir, 0, "--requirepass", "sesame")) {
            assertThat(Resp.call(redis, "PING")).startsWith("-NOAUTH");
        }
    }

    @Test
    void startsWithTlsAlone() throws Exception {
        String pem = selfSignedKeyAndCertificate().toString();
        int port = Ports.free();
        String[] tls = {
            "--port",
            "0",
            "--tls-port",
            "" + port,
            "--tls-cert-file",
            pem,
            "--tls-key-file",
            pem,
            "--tls-ca-cert-file",
            pem
        };
        try (LocalRedis redis = LocalRedis.start(dir, port, tls)) {
            assertThat(Ports.isFree(redis.port())).isFalse();
        }
    }

    @Test
    void sentinelNamesItsMaster() {
        try (LocalRedis master = LocalRedis.start(dir.resolve("master"), 0);
                LocalRedis sentinel = LocalRedis.startSentinel(
                        dir.resolve("sentinel"), 0, "sentinel monitor main 127.0.0.1 " + master.port() + " 1")) {
            assertThat(Resp.call(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME main"))
                    .endsWith("\n" + master.port());
        }
    }

    @Test
    void portInUseIsOneLine() {
        try (LocalRedis first = LocalRedis.start(dir, 0)) {
            assertThatThrownBy(() -> LocalRedis.start(dir, first.port()))
                    .isInstanceOf(LocalServerException.class)
                    .hasMessageStartingWith("Redis cannot listen on port " + first.port())
                    .hasMessageNotContaining("\n");
        }
    }

    @Test
    void failedStartGivesTheReasonAndTheLog() {
        assertThatThrownBy(() -> LocalRedis.start(dir, 0, "--no-such-option", "1"))
                .isInstanceOf(LocalServerException.class)
                .hasMessageContainingAll("Redis did not start", "redis.log");
        assertThatThrownBy(() -> LocalRedis.startProgram("no-such-server", dir, 0))
                .hasMessageContainingAll("no-such-server", "not found");
    }

    private Path selfSignedKeyAndCertificate() throws Exception {
        Path file = dir.resolve("keys.p12");
        new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-storepass",
                        "sesame",
                        "-keystore",
                        file.toString())
                .start()
                .waitFor();
        char[] password = "sesame".toCharArray();
        KeyStore keys = KeyStore.getInstance(file.toFile(), password);
        return Files.writeString(
                dir.resolve("redis.pem"),
                pem("PRIVATE KEY", keys.getKey("mykey", password).getEncoded())
                        + pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded()));
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
    }
}
