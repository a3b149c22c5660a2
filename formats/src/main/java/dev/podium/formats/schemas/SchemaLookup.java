package dev.podium.formats.schemas;

import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches schemas for one task. A registry's word that it has no such schema is not taken at once: a replica may lag, and
 * some registries say the same to a user who lacks a permission.
 */
final class SchemaLookup {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaLookup.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5000;
    /** After a wait in vain there is none for this many times as long, so that records with made-up ids cannot halt a job. */
    private static final int REST = 20;

    private final Registry registry;
    private final @Nullable Duration patience;
    private final Set<Integer> awaited = new HashSet<>();
    private long restEnds = System.nanoTime();
    private boolean served;

    /** {@code patience} is how long it waits for an unknown id. Without any it throws a {@link RegistryOutage}, and never waits. */
    SchemaLookup(Registry registry, @Nullable Duration patience) {
        this.registry = registry;
        this.patience = patience;
    }

    /** Null if the registry has no such schema. */
    Registry.@Nullable RegisteredSchema find(int id, String subject) {
        String said = null;
        Long unknownSince = null;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            RegistryOutage why;
            try {
                Registry.RegisteredSchema found = registry.schema(id, subject);
                if (found != null) {
                    served = true;
                    if (said != null) {
                        LOG.warn("The schema registry has given the schema {}", id);
                    }
                    return found;
                }
                if (!served) {
                    registry.checkPermission();
                }
                unknownSince = unknownSince == null ? System.nanoTime() : unknownSince;
                if (patience == null || givesUp(id, unknownSince, patience)) {
                    return null;
                }
                why = lacking("does not know it", patience);
            } catch (Registry.MissingReference missing) {
                unknownSince = unknownSince == null ? System.nanoTime() : unknownSince;
                if (patience == null || givesUp(id, unknownSince, patience)) {
                    throw missing;
                }
                why = lacking("does not know a schema that it refers to", patience);
            } catch (RegistryOutage outage) {
                if (patience == null) {
                    throw outage;
                }
                why = outage;
            }
            if (!Objects.equals(said, why.getMessage())) {
                said = why.getMessage();
                LOG.warn("Waiting for the schema {}. {}", id, said);
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
                throw why;
            }
        }
    }

    private RegistryOutage lacking(String what, Duration wait) {
        return registry.outage(what + ". If that lasts for " + wait.toSeconds() + " s, its records are rejected");
    }

    private boolean givesUp(int id, long since, Duration wait) {
        long now = System.nanoTime();
        if (awaited.contains(id) || now - restEnds < 0) {
            return true;
        }
        if (now - since < wait.toNanos()) {
            return false;
        }
        LOG.warn(
                "The schema registry still does not know the schema {}, so its records are rejected. Check that its"
                        + " user may read that schema's subject.",
                id);
        awaited.add(id);
        restEnds = now + REST * wait.toNanos();
        return true;
    }
}
