package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.layout.Scoring;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.BTree;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.sink.write.RowChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of one key's share of one sorted set, under {@code keep}. The first N of a whole set are among the
 * first N of its shares, so shards need not know of each other.
 *
 * <p>All rows that could be shown lie in the key's {@link BTree} in Redis's ascending order, and a cut says how far from
 * the leading end they are shown. A change moves one row and at most the cut by one, so it costs O(log n), and nothing
 * is ever scanned. An instance lasts for one drain, and gathers its net effect.
 *
 * <pre>
 * count(ORDER) bytes(splits) raw(place) raw(value)  to  nothing
 * count(CUTS) bytes(splits)                         to  count(2, plus 1 if ascending) count(all rows) count(rows shown) raw(key of the last)
 * place = ordered(score) raw(the member's prefix, if any)
 * </pre>
 */
final class KeptRows {
    /** Is above every place, as no score is NaN. */
    private static final byte[] END = {-1, -1};

    private static final int ASCENDING = 1;
    /** Release 2 did not count all rows. */
    private static final int COUNTED = 2;

    private final BTree tree;
    private final Encoder encoder;
    private final CachedKey cached;
    private final boolean ascending;
    private final int keep;
    private final int placeLength;
    private final Bytes start;
    private final Bytes cutKey;

    /** The values that Redis must hear of. */
    private final Map<Bytes, Standing> news = new LinkedHashMap<>();

    private long all;
    private long leftOutBefore;
    private long shown;
    private @Nullable Bytes last;
    private boolean moved;

    record Standing(boolean inRedis, boolean leads) {}

    /** Without {@code keep} it shows nothing, and serves to keep the order for the feed, or to take rows out of one that is left from before. */
    KeptRows(BTree tree, Encoder encoder, CachedKey cached, Bytes splits, Scoring scoring) throws IOException {
        this.tree = tree;
        this.encoder = encoder;
        this.cached = cached;
        this.ascending = scoring.ascending();
        this.keep = requireNonNullElse(scoring.keep(), 0);
        this.placeLength = Double.BYTES + (scoring.hasPrefixes() ? Scoring.PREFIX_LENGTH : 0);
        this.start = BTree.Region.ORDER.begin(encoder).bytes(splits.array()).take();
        this.cutKey = BTree.Region.CUTS.begin(encoder).bytes(splits.array()).take();
        Decoder cut = tree.seek(cached, cutKey);
        int flags = cut == null ? 0 : cut.size();
        all = cut != null && (flags & COUNTED) != 0 ? cut.count() : -1;
        if (cut != null && keep > 0 && ((flags & ASCENDING) != 0) == ascending) {
            shown = cut.count();
            last = new Bytes(cut.rest());
        } else {
            // The declaration has changed, and the resync of this start mends Redis.
            moved = cut != null;
        }
        if (all < 0 && keep > 0) {
            all = 0;
            for (Bytes row = next(start, true); row != null; row = next(row, true)) {
                all++;
            }
            moved |= all > 0;
        }
        leftOutBefore = leftOut();
    }

    static Bytes place(RowChange row, Scoring scoring, Encoder encoder) {
        encoder.ordered(row.score());
        return (scoring.hasPrefixes() ? encoder.raw(scoring.prefix(row.since()).getBytes(UTF_8)) : encoder).take();
    }

    boolean leads(@Nullable Bytes place, byte[] value) {
        return place != null && leads(key(place, value));
    }

    /**
     * Takes in a changed row. A null place is none.
     *
     * @param doubted whether Redis may have the row even if it did not lead
     */
    void move(byte[] value, @Nullable Bytes from, @Nullable Bytes to, boolean doubted) throws IOException {
        Bytes was = from == null ? null : key(from, value);
        Bytes is = to == null ? null : key(to, value);
        boolean led = was != null && leads(was);
        if (!Objects.equals(was, is)) {
            if (was != null) {
                remove(was, led);
            }
            if (is != null) {
                add(is);
            }
        }
        boolean leads = is != null && leads(is);
        if (led || leads || doubted) {
            tell(new Bytes(value), led, leads, doubted);
        }
        moveCut();
    }

    /** The places and values of the first rows, whatever the cut. */
    List<Bytes> first(int most) throws IOException {
        List<Bytes> first = new ArrayList<>();
        for (Bytes row = next(beforeTheFirst(), ascending);
                row != null;
                row = first.size() < most ? next(row, ascending) : null) {
            first.add(row.from(start.length()));
        }
        return first;
    }

    private Bytes beforeTheFirst() {
        return ascending ? start : encoder.raw(start.array()).raw(END).take();
    }

    long leftOut() {
        return all - shown;
    }

    boolean leavesOutOthers() {
        return leftOut() != leftOutBefore;
    }

    /** Stores the cut, and gives the values to write. Those that do not lead are to go. */
    Map<Bytes, Standing> finish() throws IOException {
        if (moved || (keep > 0 && leavesOutOthers())) {
            tree.seek(cached, cutKey);
            if (last == null) {
                tree.remove();
            } else {
                tree.set(encoder.size(COUNTED | (ascending ? ASCENDING : 0))
                        .count(all)
                        .count(shown)
                        .raw(last.array()));
            }
        }
        return news;
    }

    private void remove(Bytes key, boolean led) throws IOException {
        if (led) {
            moved = true;
            shown--;
            last = key.equals(last) ? next(key, !ascending) : last;
        }
        all--;
        tree.seek(cached, key);
        tree.remove();
    }

    private void add(Bytes key) throws IOException {
        all++;
        tree.seek(cached, key);
        tree.set(encoder);
        if (leads(key)) {
            moved = true;
            shown++;
        }
    }

    private void moveCut() throws IOException {
        for (; shown > keep; shown--) {
            Bytes out = requireNonNull(last);
            tell(value(out), true, false, false);
            last = next(out, !ascending);
            moved = true;
        }
        for (; shown < keep; shown++) {
            Bytes in = next(last != null ? last : beforeTheFirst(), ascending);
            if (in == null) {
                return;
            }
            tell(value(in), false, true, false);
            last = in;
            moved = true;
        }
    }

    private void tell(Bytes value, boolean led, boolean leads, boolean doubted) {
        Standing before = news.get(value);
        boolean inRedis = doubted || (before == null ? led : before.inRedis);
        if (leads || inRedis) {
            news.put(value, new Standing(inRedis, leads));
        } else {
            news.remove(value);
        }
    }

    private boolean leads(Bytes key) {
        return last != null && (ascending ? key.compareTo(last) <= 0 : key.compareTo(last) >= 0);
    }

    private @Nullable Bytes next(Bytes key, boolean up) throws IOException {
        tree.seek(cached, key);
        Bytes next = up ? tree.higher() : tree.lower();
        return next != null && next.startsWith(start) ? next : null;
    }

    private Bytes key(Bytes place, byte[] value) {
        return encoder.raw(start.array()).raw(place.array()).raw(value).take();
    }

    private Bytes value(Bytes key) {
        return key.from(start.length() + placeLength);
    }
}
