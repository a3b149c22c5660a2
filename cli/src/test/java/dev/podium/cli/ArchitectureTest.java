package dev.podium.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.podium.kafka.client.KafkaClients;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PODIUM = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.podium");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        core       | com.fasterxml.jackson org.yaml.snakeyaml
        events     | dev.podium.core com.fasterxml.jackson
        kafka      | dev.podium.core dev.podium.events dev.podium.formats com.fasterxml.jackson org.apache.kafka
        formats    | dev.podium.core dev.podium.events com.fasterxml.jackson org.slf4j org.apache.commons.compress org.apache.commons.io org.apache.avro org.apache.parquet com.google.protobuf com.squareup.wire com.github.luben net.jpountz org.xerial
        local      | kafka org.apache.kafka scala org.slf4j
        connection | dev.podium.core io.lettuce io.netty
        reader     | dev.podium.core dev.podium.connection com.fasterxml.jackson io.lettuce io.netty
        sink       | dev.podium.core dev.podium.connection com.fasterxml.jackson io.lettuce io.netty org.apache.flink org.slf4j
        """)
    void aLowerModuleUsesOnly(String module, String allowed) {
        String[] packages = Stream.concat(
                        Stream.of("java", "javax", "org.jspecify", "dev.podium." + module),
                        Stream.of(allowed.split(" ")))
                .map(name -> name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.podium." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages(packages)
                .check(PODIUM);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        job    | dev.podium.reader dev.podium.server dev.podium.local dev.podium.cli
        server | dev.podium.sink dev.podium.job dev.podium.local dev.podium.cli org.apache.flink
        """)
    void anUpperModuleDoesNotUse(String module, String forbidden) {
        noClasses()
                .that()
                .resideInAPackage("dev.podium." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        Stream.of(forbidden.split(" ")).map(name -> name + "..").toArray(String[]::new))
                .check(PODIUM);
    }

    /** The module's own package stands above all that are listed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        server | wire     |
        server | transfer | wire
        server | read     | wire
        server | write    | wire
        job    | codec        |
        job    | internals    | codec
        job    | plan         |
        job    | shuffle      | codec internals plan
        job    | rows.store   | codec internals shuffle
        job    | rows.ledger  | codec plan shuffle rows.store
        job    | rows.publish | codec shuffle rows.store rows.ledger
        """)
    void withinItsModuleAPackageUsesOnly(String module, String name, String allowed) {
        String root = "dev.podium." + module + ".";
        String[] packages = Stream.of((allowed == null ? name : name + " " + allowed).split(" "))
                .map(one -> root + one)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(root + name)
                .should()
                .dependOnClassesThat(resideInAPackage(root + ".").and(resideOutsideOfPackages(packages)))
                .check(PODIUM);
    }

    @Test
    void theLedgerAndTheStoreKnowNothingOfRedisOrOfTables() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.podium.job.rows.ledger", "dev.podium.job.rows.store")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "dev.podium.core.declaration",
                                "dev.podium.core.layout",
                                "dev.podium.events..",
                                "dev.podium.formats..",
                                "dev.podium.kafka..",
                                "dev.podium.sink..")
                        .and(not(simpleName("Refusal"))))
                .check(PODIUM);
    }

    @Test
    void kafkasClientsAreMadeInOnePlace() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(KafkaClients.class)
                .should()
                .callCodeUnitWhere(target(owner(assignableTo(Admin.class))).and(target(name("create"))))
                .orShould()
                .callConstructorWhere(target(owner(assignableTo(Producer.class).or(assignableTo(Consumer.class)))))
                .check(PODIUM);
    }

    /** Flink may change these in any release, so this is the list to go through before an upgrade. */
    @Test
    void flinksInternalTypesAreUsedInOnePackage() {
        Map<String, Set<String>> byPackage = PODIUM.stream()
                .flatMap(user -> user.getDirectDependenciesFromSelf().stream())
                .filter(use -> isInternal(use.getTargetClass()))
                .collect(groupingBy(
                        use -> use.getOriginClass().getPackageName(),
                        Collectors.mapping(use -> use.getTargetClass().getSimpleName(), toSet())));

        assertThat(byPackage).containsOnlyKeys("dev.podium.job.internals");
        assertThat(byPackage.get("dev.podium.job.internals"))
                .containsExactlyInAnyOrder(
                        "AvailabilityProvider",
                        "CheckpointType",
                        "InternalTimeServiceManager",
                        "InternalTimer",
                        "InternalTimerService",
                        "KafkaPartitionSplit",
                        "KafkaSourceEnumState",
                        "KafkaSourceOptions",
                        "SourceFunction",
                        "StreamGraph",
                        "StreamNode",
                        "StreamRecord",
                        "StreamTask",
                        "StreamingRuntimeContext",
                        "TaskMetricGroup",
                        "Transformation",
                        "Triggerable",
                        "WatermarkStatus",
                        "WithBoundedness");
    }

    private static boolean isInternal(JavaClass type) {
        return type.isAnnotatedWith("org.apache.flink.annotation.Internal");
    }

    @Test
    void noStageAsksWhetherItHasARankingOrARollup() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.podium.job..", "dev.podium.events..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Ranking|Rollup)Declaration")
                .check(PODIUM);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(PODIUM.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.podium.(**)").should().beFreeOfCycles().check(PODIUM);
    }

    @Test
    void verifySharesOnlyReadingAndCoverageWithTheJob() {
        noClasses()
                .that()
                .resideInAPackage("dev.podium.cli.verify")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "dev\\.podium\\.(job\\.(?!options\\.|coverage\\.Loss|source\\.TopicPast).*|core\\.window\\.Span)")
                .check(PODIUM);
    }
}
