package dev.podium.core.declaration;

import dev.podium.core.Text;
import dev.podium.core.window.Buckets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins what a group adds {@code into} a ranking with that ranking, and checks that the two fit. */
final class FeederParser {
    /** What a feeder takes from its ranking. */
    private static final List<String> INHERITED = Stream.concat(
                    Stream.of("topk", "rank", "refreshAfterMillis", "additionalProperties", "shards", "periods"),
                    StandingsParser.KEYS.stream())
            .toList();

    private final Section section;
    private final RankingDeclaration own;
    private final RankingDeclaration ranking;

    private FeederParser(Section section, RankingDeclaration own, RankingDeclaration ranking) {
        this.section = section;
        this.own = own;
        this.ranking = ranking;
    }

    /** {@code own} is the entry read as if it were a ranking, whose name is that after {@code into}. */
    static Optional<Aggregation> parse(Section section, RankingDeclaration own) {
        INHERITED.stream()
                .filter(section::has)
                .forEach(key -> section.error(
                        key + " cannot stand beside into, which takes it from the ranking that it adds to"));
        Map<String, RankingDeclaration> byName = new HashMap<>();
        section.rankings().forEach((id, ranking) -> byName.put(id.fullName(), ranking));
        RankingDeclaration ranking =
                section.rankings().getOrDefault(own.id(), byName.get(own.id().name()));
        if (ranking == null) {
            section.error("into " + Text.quoted(own.id().name())
                    + " is no ranking of this table, nor the DATABASE.TABLE.NAME of one"
                    + Text.nearest(own.id().name(), byName.keySet())
                            .map(name -> "; the nearest is " + Text.quoted(name))
                            .orElse(""));
            return Optional.empty();
        }
        return Optional.of(new FeederParser(section, own, ranking).join());
    }

    private RankingDeclaration join() {
        checkTypes();
        checkNames();
        noteMissingFilters();
        return new RankingDeclaration(
                ranking.id(),
                own.group(),
                own.entity(),
                own.dimension(),
                own.splits(),
                ranking.rank(),
                ranges(),
                ranking.refresh(),
                ranking.properties(),
                ranking.shards(),
                own.weight(),
                ranking.standings(),
                ranking.periods(),
                true);
    }

    private void checkTypes() {
        if (!own.group().type().adds()) {
            section.error("into adds a COUNT or a SUM, and this group's type is "
                    + own.group().type());
        }
        if (!ranking.group().type().adds()) {
            mismatch("is a " + ranking.group().type() + ", and only a COUNT or a SUM can be added to");
        }
    }

    private void checkNames() {
        if (own.global() != ranking.global()) {
            mismatch(
                    ranking.global()
                            ? "is global, so entity must be " + Fields.GLOBAL + " here too"
                            : "is kept for each " + ranking.entity() + ", so entity must be a field here too");
        }
        List<String> theirs = ranking.splits();
        boolean fits = own.splits().size() == theirs.size()
                && own.splits().stream()
                        .allMatch(split -> !theirs.contains(split)
                                || theirs.indexOf(split) == own.splits().indexOf(split));
        if (!fits) {
            mismatch("is split by " + theirs + ", and this group by " + own.splits()
                    + "; splits are matched by their place");
        }
    }

    /** One that has its own filter on a field has evidently been thought of. */
    private void noteMissingFilters() {
        List<Ranges.Predicate> lacking = ranking.ranges().filters().stream()
                .filter(filter -> !filter.onBucket() && !own.ranges().fields().contains(filter.field()))
                .toList();
        if (!lacking.isEmpty()) {
            section.note(
                    "the " + ranking.id() + " counts its own events only if " + Explanation.filters(lacking)
                            + ", but into does not take that over; repeat it in ranges here if it is to hold for these events too");
        }
    }

    /** Its own filters, and all that the ranking says of the bucket. */
    private Ranges ranges() {
        BucketField mine = own.group().bucket();
        BucketField theirs = ranking.group().bucket();
        List<Ranges.Predicate> bounds = ranking.ranges().filters().stream()
                .filter(Ranges.Predicate::onBucket)
                .toList();
        if (own.window() != null && !own.window().equals(ranking.window())) {
            section.error(
                    "ranges has a bound on now, but into takes the window from the " + ranking.id() + "; leave it out");
        }
        if (mine == null || theirs == null) {
            if (ranking.window() != null
                    || ranking.periods() != null
                    || !bounds.isEmpty()
                    || ranking.standings().earliest()) {
                mismatch("goes by the times of events, so this group needs a field with a bucket");
            }
            return own.ranges();
        }
        if (!mine.buckets().cutsLike(theirs.buckets())) {
            mismatch("has " + buckets(theirs) + ", and this group " + buckets(mine));
        } else if (!bounds.isEmpty()
                && !mine.format().toString().equals(theirs.format().toString())) {
            mismatch("has a bound in the format " + theirs.format() + ", so this group's bucket needs that format");
        }
        return new Ranges(
                Stream.concat(own.ranges().filters().stream(), bounds.stream().map(bound -> bound.on(mine.field())))
                        .toList(),
                ranking.ranges().window());
    }

    private static String buckets(BucketField bucket) {
        Buckets buckets = bucket.buckets();
        return (buckets.hasSeasons()
                        ? "the seasons "
                                + buckets.seasons().stream()
                                        .map(TimeWords::season)
                                        .toList()
                        : buckets.grain().word() + " buckets")
                + " in " + TimeWords.calendar(buckets);
    }

    private void mismatch(String how) {
        section.error("the " + ranking.id() + " " + how);
    }
}
