package dev.podium.core.window;

/** Each stretch of event times takes the events that reach Kafka until so long after its end. */
public record Closing(Buckets stretches, long afterMillis) {
    /** The arrival of an event that is on time whatever it is for, as one of a history is. */
    public static final long ON_TIME = Long.MIN_VALUE;

    /** The earliest event time that is still taken from what arrives at an instant. */
    public long firstOpen(long arrival) {
        return arrival <= 0 ? Long.MIN_VALUE : stretches.start(arrival - afterMillis);
    }

    /** When the stretch that holds a time closes. */
    public long closes(long time) {
        return stretches.end(stretches.start(time)) + afterMillis;
    }

    /** The first close after an instant. */
    public long nextClose(long instant) {
        return closes(instant - afterMillis);
    }

    /**
     * What timestamps alone tell of a record's arrival. One that lies ahead of the clock is false, and would make the rest of its partition late.
     *
     * @param greatest of its partition so far
     */
    public static long arrival(long greatest, long own, long wallTime) {
        return greatest <= wallTime ? greatest : own <= wallTime ? own : ON_TIME;
    }
}
