package dev.podium.bench;

import java.util.concurrent.CountDownLatch;

/** Times one job. The job's tasks run in this JVM, and find it here. */
final class Stopwatch {
    private static volatile Stopwatch current = new Stopwatch();

    private final CountDownLatch started = new CountDownLatch(1);
    private long startNanos;
    private long markNanos;
    private long windowEnd;

    static Stopwatch current() {
        return current;
    }

    static Stopwatch reset() {
        current = new Stopwatch();
        return current;
    }

    /** Lets the source read its first event. */
    synchronized void start() {
        startNanos = System.nanoTime();
        markNanos = startNanos;
        started.countDown();
    }

    void awaitStart() throws InterruptedException {
        started.await();
    }

    /** Notes that the job has just put out a result. The last mark ends its time. */
    synchronized void mark() {
        markNanos = System.nanoTime();
    }

    /** Notes a result of the window with this end, which covers every event before it. */
    synchronized void markWindow(long end) {
        if (end > windowEnd) {
            windowEnd = end;
            mark();
        }
    }

    synchronized long windowEnd() {
        return windowEnd;
    }

    synchronized double secondsToMark() {
        return (markNanos - startNanos) / 1e9;
    }

    synchronized double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
