package dev.podium.sink.admin;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Progress;
import dev.podium.sink.catalog.Catalogs;
import dev.podium.sink.catalog.Ownership;
import dev.podium.sink.catalog.ProgressBoard;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.scan.KeyScan;
import dev.podium.sink.scan.StoredMember;
import io.lettuce.core.RedisException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What an operator does to a run's keys. Failures are Lettuce's {@link RedisException}; nothing is retried. */
public final class RedisAdmin implements AutoCloseable {
    private final Link link;

    private RedisAdmin(Link link) {
        this.link = link;
    }

    public static RedisAdmin connect(String uri) {
        RedisAdmin admin = new RedisAdmin(new Link(uri, "take a command"));
        try {
            admin.link.masters().identity();
            return admin;
        } catch (RuntimeException unreachable) {
            admin.close();
            throw unreachable;
        }
    }

    public List<CatalogEntry> catalog() {
        return Catalogs.all(link.masters());
    }

    public Optional<Progress> progress(String run) {
        return ProgressBoard.readHeldToReceipts(link.masters(), run);
    }

    /** Whether any of the aggregations has a row, under the prefix that it is given with or listed with. */
    public boolean hasRows(List<CatalogEntry> entries) {
        Masters masters = link.masters();
        Collection<CatalogEntry> listed = Catalogs.find(
                        masters, entries.stream().map(CatalogEntry::id).toList())
                .values();
        List<String> heads = Stream.concat(entries.stream(), listed.stream())
                .map(CatalogEntry::head)
                .distinct()
                .toList();
        return new KeyScan(masters, heads).next() != null;
    }

    /** Gives an action all that the keys which start so hold. An entry may come twice. */
    public void forEachStored(String start, Consumer<StoredMember> action) throws InterruptedException {
        StoredMember.forEach(link.masters(), start, action);
    }

    /** Has the run, if it is alive, bring all its rows back to what its state says. */
    public void republish(String run) {
        Fence.revoke(link.masters(), run);
    }

    /**
     * Removes an aggregation, and returns how many keys it had. Its owner is always asked to republish, since nothing in
     * Redis tells for certain that it is not alive and declaring it.
     */
    public long drop(CatalogEntry entry) throws InterruptedException {
        Masters masters = link.masters();
        KeyScan keys = new KeyScan(masters, entry.heads());
        Runnable askOwner = () -> republish(Ownership.owner(masters, entry.id()).orElse(entry.run()));
        long removed = 0;
        askOwner.run();
        for (KeyScan.Slice slice = keys.next(); slice != null; slice = keys.next()) {
            removed += slice.unlink();
            // After each slice, so that a drop which is cut short is mended too.
            askOwner.run();
        }
        Ownership.unlist(masters, entry);
        return removed;
    }

    @Override
    public void close() {
        link.close();
    }
}
