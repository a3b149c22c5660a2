package dev.podium.formats.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Samples;
import dev.podium.events.RejectedEvent;
import org.junit.jupiter.api.Test;

class TieBreakWatchTest {
    @Test
    void aFieldForTiesIsNamedUntilSomeEventHasIt() throws RejectedEvent {
        EventParser parser =
                new EventParser(Samples.declare("groups: [{aggregations: {topk: [{topk: r, ties: {by: falls}}]}}]")
                        .tables());
        parser.watchFiles();

        parser.parse(Samples.json("{'source': 'u', 'target': 'a', 'slips': 1}").getBytes(UTF_8));
        assertThat(parser.warnings().values()).singleElement().asString().contains("no event so far has \"falls\"");

        parser.parse(Samples.json("{'source': 'u', 'target': 'a', 'falls': 0}").getBytes(UTF_8));
        assertThat(parser.warnings()).isEmpty();
    }
}
