package dev.podium.formats.schemas;

import static dev.podium.core.Samples.json;
import static dev.podium.formats.schemas.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.podium.core.Json;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Table;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.messages.EventParser;
import java.io.IOException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest extends OnARegistry {
    private static final List<Table> TABLES =
            Samples.declare("serialization: avro, " + SUMS).tables();
    private static final String SCHEMA = record("R", "v", "'int'");
    private static final String READ = "{'v':1}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            503 | upstream is down     | fails with HTTP 503
            403 | {"error_code":40301} | refuses the login
            404 | {"error_code":404}   | check its URL
            404 | <html>               | check its URL
            200 | <html>               | check its URL
            200 | null                 | check its URL
            """)
    void onlyItsOwnWordRejectsARecordAndAnyOtherAnswerIsAnOutage(int status, String body, String said) {
        registry.fault = new StandInRegistry.Reply(status, body);
        Schemas schemas = Schemas.of(TABLES, registry.url());

        assertThatThrownBy(() -> read(schemas))
                .isInstanceOf(RegistryOutage.class)
                .hasMessageContaining(said);
        assertThat(schemas.outage().orElseThrow()).contains(said);
        registry.fault = null;
        assertThat(schemas.outage()).isEmpty();
    }

    @Test
    void aJobWaitsUntilItAnswersOrTheJobIsCancelled() throws Exception {
        registry.add(1, "AVRO", SCHEMA);
        registry.fault = new StandInRegistry.Reply(500, "");
        Schemas schemas = Schemas.of(TABLES, registry.url()).waiting();
        FutureTask<String> patient = new FutureTask<>(() -> read(schemas));
        FutureTask<String> cancelled = new FutureTask<>(() -> read(schemas));
        Thread task = new Thread(cancelled);
        task.start();
        new Thread(patient).start();

        await().until(() -> registry.requests.size() > 3);
        task.interrupt();
        assertThatThrownBy(() -> cancelled.get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(RegistryOutage.class);
        registry.fault = null;
        assertThat(patient.get(30, TimeUnit.SECONDS)).isEqualTo(READ);
    }

    @Test
    void anUnknownIdIsNotAskedForByEveryRecordButIsFoundOnceItIsGivenOut() {
        EventParser parser = parser("serialization: avro, " + SUMS);
        for (int i = 0; i < 100; i++) {
            assertThat(reason(parser, framed(1, "02"))).startsWith("unknown schema");
        }
        assertThat(registry.requests).hasSizeLessThan(99);

        registry.add(1, "AVRO", SCHEMA);
        await().ignoreExceptions().until(() -> parser.parse(framed(1, "02")).size() == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"key:a/b+c@d", "key:a%2Fb%2Bc%40d"})
    void theLoginIsInTheUrlAndInNoMessage(String login) throws Exception {
        registry.add(1, "AVRO", SCHEMA);
        registry.authorization = "Basic " + Base64.getEncoder().encodeToString("key:a/b+c@d".getBytes(UTF_8));

        assertThat(read(Schemas.of(TABLES, registry.url().replace("//", "//" + login + "@") + "/")))
                .isEqualTo(READ);
        assertThatThrownBy(() -> read(Schemas.of(TABLES, registry.url().replace("//", "//key:secret@"))))
                .hasMessageContaining("refuses the login")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "registry:8081",
                "ftp://u:secret@registry",
                "http://",
                "http://a:1,http://b:1",
                "http://u:secret%@registry"
            })
    void aUrlThatCannotWorkIsRefusedAtTheStart(String url) {
        assertThatThrownBy(() -> Schemas.of(TABLES, url))
                .hasMessageContaining("must be one URL")
                .hasMessageNotContaining("secret");
    }

    @Test
    void tlsNeedsACertificateThatJavaTrusts() throws Exception {
        SSLContext selfSigned = selfSigned();
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned));
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        try (StandInRegistry secured = new StandInRegistry(server)) {
            secured.add(1, "AVRO", SCHEMA);
            Schemas schemas = Schemas.of(TABLES, secured.url());

            assertThatThrownBy(() -> read(schemas))
                    .isInstanceOf(RegistryOutage.class)
                    .hasMessageContaining("certification path");
            HttpsURLConnection.setDefaultSSLSocketFactory(selfSigned.getSocketFactory());
            assertThat(read(schemas)).isEqualTo(READ);
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
        }
    }

    private static String read(Schemas schemas) throws IOException, RejectedEvent {
        return shown(schemas.decoder(TABLES.get(0)), framed(1, "02"));
    }

    private SSLContext selfSigned() throws Exception {
        char[] password = "changeit".toCharArray();
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -dname CN=registry -ext san=ip:127.0.0.1 -keystore s.p12 -storepass changeit"
                        .split(" ")));
        assertThat(new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore store = KeyStore.getInstance(folder.resolve("s.p12").toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    @Test
    void aRegistryThatShowsThisUserNothingIsNotBelieved() throws Exception {
        registry.add(1, "AVRO", SCHEMA);
        registry.hidesAll = true;
        Schemas schemas = Schemas.of(TABLES, registry.url());
        FutureTask<String> job = new FutureTask<>(() -> read(schemas.waiting(Duration.ZERO)));
        new Thread(job).start();

        await().until(() -> Collections.frequency(registry.requests, "/subjects") > 1);
        assertThat(schemas.outage().orElseThrow()).contains("shows this user no subject");
        registry.hidesAll = false;
        assertThat(job.get(30, TimeUnit.SECONDS)).isEqualTo(READ);
    }

    @Test
    void aJobWaitsForAnIdThatComesLate() throws Exception {
        FutureTask<String> job =
                new FutureTask<>(() -> read(Schemas.of(TABLES, registry.url()).waiting()));
        new Thread(job).start();

        await().until(() -> Collections.frequency(registry.requests, "/subjects") > 1);
        registry.add(1, "AVRO", SCHEMA);
        assertThat(job.get(30, TimeUnit.SECONDS)).isEqualTo(READ);
    }

    @Test
    void aJobWaitsForAReferenceThatComesLate() throws Exception {
        registry.add(1, "AVRO", record("R", "part", "'Part'"), "Part");
        FutureTask<String> job =
                new FutureTask<>(() -> read(Schemas.of(TABLES, registry.url()).waiting()));
        new Thread(job).start();
        await().until(() -> Collections.frequency(registry.requests, "/subjects/Part/versions/1") > 1);

        registry.addSubject("Part", "AVRO", record("Part", "v", "'int'"));

        assertThat(job.get(30, TimeUnit.SECONDS)).isEqualTo("{'part':{'v':1}}");
    }

    @Test
    void afterAWaitInVainOtherUnknownIdsAreRejectedAtOnce() {
        EventParser parser =
                EventParser.ofTopic(TABLES, Schemas.of(TABLES, registry.url()).waiting(Duration.ofMillis(500)));

        assertThat(reason(parser, framed(1, "02"))).startsWith("unknown schema");
        assertThat(reason(parser, framed(2, "02"))).startsWith("unknown schema");
        assertThat(Collections.frequency(registry.requests, "/schemas/ids/1")).isGreaterThan(2);
        assertThat(Collections.frequency(registry.requests, "/schemas/ids/2")).isEqualTo(2);
    }

    @Test
    void anIdAndItsReferencesAreThoseOfTheContextOfTheTopicsSubject() throws Exception {
        String subject = TABLES.get(0).topic() + "-value";
        registry.add(1, "AVRO", record("R", "other", "'int'"));
        registry.addSubject("part", "AVRO", record("Part", "other", "'int'"));
        registry.answer(
                "/schemas/ids/1?subject=" + subject,
                Map.of(
                        "subject",
                        ":.eu:" + subject,
                        "schema",
                        record("R", "part", "'Part'"),
                        "references",
                        List.of(Map.of("name", "Part", "subject", "part", "version", 1))));
        registry.addSubject("%3A.eu%3Apart", "AVRO", record("Part", "v", "'int'"));

        assertThat(read(Schemas.of(TABLES, registry.url()))).isEqualTo("{'part':{'v':1}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        AVRO     | {'type':'record','name':'R','fields':[{'name':'FIELD','type':'string','confluent:tags':['PII']}]} | {} | 0261
        AVRO     | {'type':'record','name':'R','fields':[{'name':'FIELD','type':'string'}]} | {'tags':{'**.FIELD':['PII']}} | 0261
        PROTOBUF | message M { optional string FIELD = 1 [(confluent.field_meta) = {tags: ['PII']}]; } | {} | 000a0161
        """)
    void anEncryptedFieldIsRefusedOnlyIfItIsRead(String type, String schema, String metadata, String hex)
            throws Exception {
        List<String> fields = List.of("user", "email");
        for (int id = 0; id < fields.size(); id++) {
            registry.answer(
                    "/schemas/ids/" + id,
                    Map.of(
                            "schemaType",
                            type,
                            "schema",
                            json(schema).replace("FIELD", fields.get(id)),
                            "metadata",
                            Json.read(json(metadata).replace("FIELD", fields.get(id)), Map.class),
                            "ruleSet",
                            Map.of("domainRules", List.of(Map.of("type", "ENCRYPT", "tags", List.of("PII"))))));
        }
        EventParser parser = parser("serialization: " + type.toLowerCase(Locale.ROOT) + ", " + SUMS);

        assertThat(reason(parser, framed(0, hex))).startsWith("user is encrypted");
        assertThat(parser.parse(framed(1, hex))).hasSize(1);
    }
}
