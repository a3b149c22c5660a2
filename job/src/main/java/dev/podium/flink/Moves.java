package dev.podium.flink;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podium.core.Json;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.RecordType;
import dev.podium.job.codec.Wire;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * A change in the first rows of a ranking with {@code notify}. Later releases may add components, so only the accessors are for callers.
 *
 * @param entity {@code __GLOBAL__} for a global ranking
 * @param period null unless the ranking has periods
 * @param isFinal whether the period has become final, which makes this its last record
 * @param moves how {@code top} differs from that of the record before
 */
public record Moves(
        String database,
        String table,
        String topk,
        String entity,
        Map<String, String> dimensionValues,
        @Nullable String period,
        @JsonProperty("final") boolean isFinal,
        List<Leader> top,
        List<Move> moves) {
    static final TypeInformation<Moves> TYPE = RecordType.of(Moves.class, new AsJson());

    /** One of the first rows. */
    public record Leader(int place, String value, BigDecimal metric) {}

    /** A place is null while the value is not among the first rows. */
    public record Move(
            String value, @Nullable Integer from, @Nullable Integer to) {}

    private static final class AsJson implements Wire<Moves> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(Moves moves, Encoder out) {
            out.text(Json.write(moves));
        }

        @Override
        public Moves read(Decoder in) {
            return Json.read(requireNonNull(in.text()), Moves.class);
        }
    }
}
