package dev.podium.server.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.reader.Comparison;
import dev.podium.reader.InvalidReadException;
import dev.podium.reader.Page;
import dev.podium.reader.Podium;
import dev.podium.reader.Position;
import dev.podium.reader.Ranking;
import dev.podium.reader.ReadResult;
import dev.podium.reader.Rollup;
import dev.podium.reader.Standing;
import dev.podium.reader.Step;
import dev.podium.reader.UnavailableException;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.wire.ItemSplitter;
import dev.podium.server.wire.RefusedRequest;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The routes that read rankings and rollups. */
public record ReadHandlers(Podium reader) {
    static final int DEFAULT_LIMIT = 10;

    private static final int USUAL_PERIODS = 100;

    private static final int MOST_READS = 1000;
    private static final int MOST_ROWS_OF_READS = 100_000;

    record PositionRequest(
            @Nullable String entity,
            @Nullable Map<String, @Nullable String> dimensionValues,
            @Nullable String period,
            @Nullable String value,
            @Nullable Integer around,
            @Nullable VersusRequest versus) {}

    /** What {@code topks} answers with when it has nothing to warn of. */
    public static Object answer(Page page, @Nullable Comparison versus) {
        return Answers.Topks.of(page, versus, null);
    }

    public Object topks(Context request) {
        TopksRequest asked = HttpJson.read(request, TopksRequest.class);
        if (asked.database() != null || asked.table() != null || asked.topk() != null) {
            throw RefusedRequest.bad("the path names the ranking, so the body takes no database, table or topk");
        }
        return await(asked.run(ranking(request)));
    }

    public Object topksByQuery(Context request) {
        Parameters given = new Parameters(
                request,
                List.of("entity", "where", "period", "limit", "from", "offset", "among", "versus", "versusPeriod"));
        VersusRequest versus = new VersusRequest(given.text("versus"), given.text("versusPeriod"));
        return await(new TopksRequest(
                        null,
                        null,
                        null,
                        given.text("entity"),
                        given.where(),
                        given.text("period"),
                        given.text("limit") == null ? null : given.limit(),
                        given.number("from"),
                        given.text("offset"),
                        given.all("among"),
                        versus.topk() == null && versus.period() == null ? null : versus)
                .run(ranking(request)));
    }

    public Object manyTopks(Context request) {
        List<CompletionStage<Object>> reads = new ArrayList<>();
        long rows = 0;
        for (byte[] json : ItemSplitter.split(HttpJson.body(request), "reads", MOST_READS)) {
            try {
                TopksRequest asked = HttpJson.read(json, TopksRequest.class, "the read");
                Ranking ranking = reader.ranking(
                        RefusedRequest.required(asked.database(), "database"),
                        RefusedRequest.required(asked.table(), "table"),
                        RefusedRequest.required(asked.topk(), "topk"));
                if (rows + asked.rows() > MOST_ROWS_OF_READS) {
                    throw RefusedRequest.bad(
                            "with this one the reads ask for more than 100,000 rows, which is the limit");
                }
                rows += asked.rows();
                reads.add(asked.run(ranking));
            } catch (RefusedRequest refused) {
                reads.add(CompletableFuture.failedFuture(refused));
            }
        }
        return new Answers.Results(
                reader.batch(reads).stream().map(ReadHandlers::answerOrFailure).toList());
    }

    private static Object answerOrFailure(ReadResult<Object> result) {
        RuntimeException error = result.error();
        if (error == null) {
            return requireNonNull(result.answer());
        }
        if (error instanceof UnavailableException
                || error instanceof InvalidReadException
                || error instanceof RefusedRequest) {
            return new Answers.Failed(
                    error instanceof UnavailableException ? 503 : 400, String.valueOf(error.getMessage()));
        }
        throw error;
    }

    private <T> T await(CompletionStage<T> read) {
        ReadResult<T> result = reader.batch(List.of(read)).get(0);
        if (result.error() != null) {
            throw result.error();
        }
        return requireNonNull(result.answer());
    }

    public Object position(Context request) {
        PositionRequest asked = HttpJson.read(request, PositionRequest.class);
        Ranking whole = ranking(request);
        RequestedRanking narrowed =
                RequestedRanking.of(whole, whole.describe(), asked.entity, asked.dimensionValues, asked.period);
        Standing standing = narrowed.ranking()
                .standing(RefusedRequest.required(asked.value, "value"), requireNonNullElse(asked.around, 0));
        Position at = standing.position();
        Page page = new Page(
                at == null ? List.of() : at.rows(), null, standing.asOf(), standing.problems(), standing.period());
        return await(narrowed.compare(asked.versus, page)
                .thenApply(compared -> Answers.Found.of(standing, compared, narrowed.warning())));
    }

    public Object periods(Context request) {
        Parameters given = new Parameters(request, List.of("limit"));
        return new HttpJson.Items(
                ranking(request).periods(given.text("limit") == null ? USUAL_PERIODS : given.limit()));
    }

    public Object rankingSamples(Context request) {
        Parameters given = new Parameters(request, List.of("entity", "period", "limit"));
        String entity = given.text("entity");
        String period = given.text("period");
        Ranking ranking = period == null ? ranking(request) : ranking(request).period(period);
        return new HttpJson.Items((entity == null ? ranking : ranking.of(entity)).samples(given.limit()));
    }

    public Object rollup(Context request) {
        return HttpJson.read(request, RollupRequest.class).run(rollupOf(request));
    }

    public Object rollupSamples(Context request) {
        return new HttpJson.Items(rollupOf(request).samples(new Parameters(request, List.of("limit")).limit()));
    }

    public Object query(Context request) {
        List<Step> steps = HttpJson.read(request, QueryRequest.class).steps(reader);
        return Answers.Steps.of(reader.fetch(steps));
    }

    private Ranking ranking(Context request) {
        return reader.ranking(request.pathParam("database"), request.pathParam("table"), request.pathParam("topk"));
    }

    private Rollup rollupOf(Context request) {
        return reader.rollup(request.pathParam("database"), request.pathParam("table"), request.pathParam("rollup"));
    }
}
