package dev.podium.job.lookups;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.shuffle.LookedUpRow;
import org.jspecify.annotations.Nullable;

/**
 * A looked-up row, and how far what is held for it has followed it. Each sum knows its side: those on {@code side} count by {@code target},
 * and the others still by {@code origin}.
 *
 * <pre>
 * count(side) LookedUpRow(target), and during a move: LookedUpRow(origin) LookedUpRow(latest) count(next block)
 * </pre>
 *
 * @param origin null unless a move is under way
 * @param latest what the row has become meanwhile, for the next move
 */
record RowMove(int side, LookedUpRow target, @Nullable LookedUpRow origin, LookedUpRow latest, int nextBlock) {
    /** Its name among the held sums, which none of them has. */
    static final Bytes NAME = new Bytes(new byte[] {2});

    private static final RowMove NO_ROW = new RowMove(0, LookedUpRow.NONE, null, LookedUpRow.NONE, 0);

    static RowMove read(@Nullable Decoder in) {
        if (in == null) {
            return NO_ROW;
        }
        int side = in.size();
        LookedUpRow target = LookedUpRow.read(in);
        return in.isAtEnd()
                ? new RowMove(side, target, null, target, 0)
                : new RowMove(side, target, LookedUpRow.read(in), LookedUpRow.read(in), in.size());
    }

    Encoder write(Encoder out) {
        target.write(out.size(side));
        return origin == null ? out : latest.write(origin.write(out)).size(nextBlock);
    }

    boolean isUnderWay() {
        return origin != null;
    }

    /** The row by which a sum on some side counts. */
    LookedUpRow on(int sumsSide) {
        return sumsSide == side || origin == null ? target : origin;
    }

    /** A move begins at once, or after the one that is under way. */
    RowMove toward(LookedUpRow row) {
        return origin != null
                ? new RowMove(side, target, origin, row, nextBlock)
                : row.equals(target) ? this : new RowMove(1 - side, row, target, row, 0);
    }

    /** After one more of so many blocks has moved. */
    RowMove stepped(int blocks) {
        return nextBlock + 1 < blocks
                ? new RowMove(side, target, origin, latest, nextBlock + 1)
                : ended().toward(latest);
    }

    /** No row is stored as nothing, which is on side 0. A move from no row to none brings its sums there, and sends nothing. */
    private RowMove ended() {
        return side == 1 && target.pieces().isEmpty() && latest.equals(target)
                ? new RowMove(0, target, target, target, 0)
                : new RowMove(side, target, null, target, 0);
    }

    boolean isNothing() {
        return origin == null && target.pieces().isEmpty();
    }
}
