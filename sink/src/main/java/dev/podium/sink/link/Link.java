package dev.podium.sink.link;

import dev.podium.connection.RedisAddress;
import dev.podium.core.Text;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections to the masters for one thread, made when they are needed and again after a failure. */
public final class Link implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** A reconnect that works at once is not worth a line. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    private static final Duration BETWEEN_LINES = Duration.ofMinutes(1);
    private static final Duration BETWEEN_REASONS = Duration.ofSeconds(5);

    private final MasterConnector connector;
    private final String purpose;
    private @Nullable Masters masters;
    private volatile boolean waiting;
    private @Nullable String run;

    /** Something to do in Redis that is harmless to do again. */
    public interface Attempt<T> {
        T run() throws InterruptedException;
    }

    /** The purpose completes "Waiting for Redis to ...". */
    public Link(String uri, String purpose) {
        this(RedisAddress.parse(uri), purpose);
    }

    public Link(RedisAddress address, String purpose) {
        this.connector = new MasterConnector(address);
        this.purpose = purpose;
    }

    public Masters masters() {
        return masters != null ? masters : reconnect("podium");
    }

    public Masters reconnect(String name) {
        disconnect();
        masters = connector.connect(name);
        return masters;
    }

    /** Names the run whose {@link WaitNote} this link writes, if any. */
    public void speakFor(@Nullable String waitingRun) {
        run = waitingRun;
    }

    /** Tries until it works, however long that takes, and says why it waits. */
    public <T> T insist(Attempt<T> attempt) throws InterruptedException {
        long waitDue = System.nanoTime() + QUIET.toNanos();
        long loggedAt = 0;
        String logged = null;
        while (true) {
            try {
                T result = attempt.run();
                if (logged != null) {
                    LOG.warn("Redis is ready again to {}", purpose);
                    tell(null);
                }
                waiting = false;
                return result;
            } catch (RedisException failure) {
                disconnect();
                long pause = waiting ? PAUSE.toMillis() : 0;
                waiting = true;
                long now = System.nanoTime();
                if (now - waitDue > 0 && !Thread.currentThread().isInterrupted()) {
                    WaitNote wait = new WaitNote(purpose, reason(failure), System.currentTimeMillis());
                    String line = wait.sentence();
                    if (logged == null
                            || now - loggedAt > (line.equals(logged) ? BETWEEN_LINES : BETWEEN_REASONS).toNanos()) {
                        LOG.warn("{}", line);
                        logged = line;
                        loggedAt = now;
                    }
                    tell(wait);
                    waitDue = System.nanoTime() + WaitNote.RENEWAL.toNanos();
                }
                Thread.sleep(pause);
            }
        }
    }

    /** Writes the run's wait, or erases it, over connections that carry nothing else. */
    private void tell(@Nullable WaitNote wait) {
        String speaker = run;
        if (speaker == null) {
            return;
        }
        try (Masters aside = connector.connect("podium")) {
            if (wait == null) {
                WaitNote.erase(aside, speaker);
            } else {
                wait.write(aside, speaker);
            }
        } catch (RedisException refusedToo) {
            LOG.debug("Redis takes no word of the wait: {}", reason(refusedToo));
        }
    }

    public boolean isWaiting() {
        return waiting;
    }

    /** The reply, or its failure as a {@link RedisException}. */
    public static <T> T await(Future<T> reply) throws InterruptedException {
        try {
            return reply.get(MasterConnector.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RedisException known ? known : new RedisException(failed.getCause());
        } catch (CancellationException | TimeoutException unanswered) {
            throw new RedisException("no answer within " + MasterConnector.TIMEOUT.toSeconds() + " s", unanswered);
        }
    }

    public static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        String own = String.valueOf(failure.getMessage());
        String deeper = cause == null ? null : cause.getMessage();
        return Text.printable(deeper == null || own.contains(deeper) ? own : own + ": " + deeper)
                .replace("/<unresolved>", "");
    }

    public void disconnect() {
        if (masters != null) {
            masters.close();
            masters = null;
        }
    }

    @Override
    public void close() {
        disconnect();
        connector.close();
    }
}
