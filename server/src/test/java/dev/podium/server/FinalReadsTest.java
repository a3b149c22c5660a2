package dev.podium.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FinalReadsTest extends OnRedis {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /aggregations/v1/databases/game/tables/races/topks/weekly | {'period': '2026-10'} | /period/final
            /graph/v3/query | {'fetch': [{'type': 'TOPK', 'name': 'a', 'database': 'game', 'table': 'races', 'topk': 'weekly', 'period': '2026-10', 'include': true}]} | /items/0/period/final
            """)
    void aPeriodIsNotCalledFinalByACopyOfWhatRedisHasJustLost(String path, String body, String pointer) {
        SeededGame game = new SeededGame(redis);
        reader.declared();
        assertThat(client.postValid(path, body).json().at(pointer).asText()).isEqualTo("true");

        reader.declared();
        game.beginResync();

        assertThat(client.postValid(path, body).json().at(pointer).asText()).isEqualTo("false");
    }
}
