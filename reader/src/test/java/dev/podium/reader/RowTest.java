package dev.podium.reader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowTest {
    @ParameterizedTest
    @CsvSource({
        "2, 2",
        "4500, 4500",
        "0.3, 0.3",
        "-19.99, -19.99",
        "2e23, 200000000000000000000000",
        "12345678, 12345678"
    })
    void decimalMetricIsTheShortestDecimal(double metric, String expected) {
        assertThat(new Row(1, "a", metric, Map.of(), null).decimalMetric()).hasToString(expected);
    }
}
