package dev.podium.job.internals;

/** Has a stage work in slices: one after the other while there is work, soon after any input, and seldom when all is quiet. */
public final class Pulse {
    private static final long QUIET_MILLIS = 100;

    /** The least time between two slices that input brings about. */
    private static final long BUSY_MILLIS = 15;

    /** How long input gets between two slices of other work. */
    public static final long TURN_MILLIS = 4;

    private final Stage<?, ?> stage;
    private final Slice slice;

    /** Counts the timers that were set. Only the last one acts. */
    private long timers;

    private long dueAt;
    private long lastAt;
    private boolean idle;
    private boolean waiting;

    public interface Slice {
        /** Returns whether more is ready to be done. */
        boolean run() throws Exception;
    }

    public Pulse(Stage<?, ?> stage, Slice slice) {
        this.stage = stage;
        this.slice = slice;
        schedule(0);
    }

    public void noteInput() {
        if (idle) {
            idle = false;
            long now = stage.wallTime();
            long wait = Math.max(Stage.BURST_MILLIS, lastAt + BUSY_MILLIS - now);
            if (now + wait < dueAt) {
                schedule(wait);
            }
        }
    }

    /** For a slice whose work has to wait for something other than input. The next one then follows after a turn. */
    public void retrySoon() {
        waiting = true;
    }

    /** Whether no input has come since the last slice. */
    public boolean isIdle() {
        return idle;
    }

    private void schedule(long millis) {
        long timer = ++timers;
        dueAt = stage.wallTime() + millis;
        stage.after(millis, () -> {
            if (timer == timers) {
                waiting = false;
                boolean more = slice.run();
                lastAt = stage.wallTime();
                schedule(more && idle ? 0 : more || waiting ? TURN_MILLIS : QUIET_MILLIS);
                idle = true;
            }
        });
    }
}
