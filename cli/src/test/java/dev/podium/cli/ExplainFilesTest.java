package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainFilesTest {
    @Test
    void theLastOfSeveralEdgesIsExplainedAndAMisspeltLookedUpFieldIsAProblem(@TempDir Path dir) throws IOException {
        Path config = Files.writeString(dir.resolve("game.yaml"), """
                tables:
                  - {database: game, table: players, schema: {type: MULTI_EDGE, id: {field: name}}}
                  - {database: game, table: games, schema: {type: MULTI_EDGE}, lookups: {member: {table: players, by: player}}, groups: [
                      {type: LAST, valueField: rating, fields: [{name: at, bucket: {format: yyyy-MM-dd}}], aggregations: {topk: [
                        {topk: rating, entity: __GLOBAL__, dimension: player}, {topk: guilds, entity: __GLOBAL__, dimension: member.gild}]}}]}
                """);
        Path events = Files.write(
                dir.resolve("events.jsonl"),
                Stream.concat(
                                Stream.of(Map.of("table", "players", "name", "ann", "guild", "owls")),
                                Stream.of(1, 7, 5, 9, 4)
                                        .map(rating -> Map.of(
                                                "table",
                                                "games",
                                                "id",
                                                "g" + rating,
                                                "player",
                                                "ann",
                                                "rating",
                                                rating,
                                                "at",
                                                "2026-03-01")))
                        .map(Json::write)
                        .toList());
        try (LocalRedis redis = LocalRedis.start(dir, 0)) {
            Map<String, String> environment = Map.of("PODIUM_REDIS", redis.uri(), "PODIUM_CONFIG", config.toString());

            assertThat(Outcome.podium(environment, "run", events).endedWith(0).out())
                    .contains("has looked up gives \"member.gild\"");
            assertThat(Outcome.podium(environment, "top", "guilds").endedWith(0).err())
                    .contains("has skipped all events", "member.gild");
            assertThat(Outcome.podium(environment, "explain", "rating", "--value=ann", events)
                            .endedWith(0)
                            .out())
                    .contains("Counted: 5 events", "Total: 4. Redis has 4.");
            assertThat(Outcome.podium(environment, "explain", "rating", "--value=ann", "--table=game.players", events)
                            .refusal(1))
                    .contains("game.games counts in it too");
        }
    }
}
