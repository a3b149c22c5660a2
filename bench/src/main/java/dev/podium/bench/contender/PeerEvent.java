package dev.podium.bench.contender;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.podium.bench.workload.ItemRanking;
import dev.podium.bench.workload.Workload;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * An event as the peers read it, in one pass and with no more fields than their workload needs. It is also what they
 * store of an order that can still change.
 */
final class PeerEvent {
    private static final JsonFactory JSON = new JsonFactory();
    private static final byte INSERT = 'I';
    private static final byte UPDATE = 'U';

    /** The two halves of the UUID, which {@link #bytes} leaves out. */
    long high;

    long low;
    String user = "";
    String item = "";
    String brand = "";
    String country = "";
    String category = "";
    long quantity;
    long at;

    /** The first letter of the type. Any but an insert's and an update's is a deletion. */
    private byte type = INSERT;

    private int version;

    /** The fields that may be left unread. */
    record Wanted(boolean id, boolean user, boolean country, boolean time) implements Serializable {
        static Wanted by(Workload workload) {
            List<ItemRanking.Entity> entities =
                    workload.rankings().stream().map(ItemRanking::entity).toList();
            return new Wanted(
                    workload.identity(),
                    entities.contains(ItemRanking.Entity.USER),
                    entities.contains(ItemRanking.Entity.COUNTRY),
                    workload.rankings().stream().anyMatch(ItemRanking::slides));
        }
    }

    static PeerEvent parse(byte @Nullable [] message, Wanted wanted) throws IOException {
        PeerEvent event = new PeerEvent();
        try (JsonParser json = JSON.createParser(message)) {
            json.nextToken();
            // An envelope's edge comes last, and is read on as if it were flat.
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                switch (field) {
                    case "id" -> {
                        if (wanted.id) {
                            UUID id = UUID.fromString(json.getText());
                            event.high = id.getMostSignificantBits();
                            event.low = id.getLeastSignificantBits();
                        }
                    }
                    case "type" -> event.type = (byte) json.getText().charAt(0);
                    case "version" -> event.version = json.getIntValue();
                    case "user" -> event.user = wanted.user ? json.getText() : "";
                    case "item" -> event.item = json.getText();
                    case "brand" -> event.brand = json.getText();
                    case "country" -> event.country = wanted.country ? json.getText() : "";
                    case "category" -> event.category = json.getText();
                    case "quantity" -> event.quantity = json.getLongValue();
                    case "at" -> event.at = wanted.time ? json.getLongValue() : 0;
                    case "edge" -> {}
                    default -> json.skipChildren();
                }
            }
        }
        return event;
    }

    /**
     * Applies this event to its order, and gives each change of what counts, as an order and a quantity to add.
     *
     * @return what to store, or null if the event is an old one
     */
    byte @Nullable [] applyTo(byte @Nullable [] stored, ObjLongConsumer<PeerEvent> change) throws IOException {
        PeerEvent before = stored == null ? null : read(stored);
        if (before != null && before.version >= version) {
            return null;
        }
        if (before != null && before.type == INSERT) {
            if (type == UPDATE) {
                change.accept(before, quantity - before.quantity);
                before.quantity = quantity;
                before.version = version;
                return before.bytes();
            }
            change.accept(before, -before.quantity);
        }
        if (type == INSERT) {
            change.accept(this, quantity);
        }
        return bytes();
    }

    String entity(ItemRanking ranking) {
        return ranking.entity().of(user, country);
    }

    byte[] bytes() throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(96);
        out.writeByte(type);
        out.writeInt(version);
        out.writeLong(quantity);
        out.writeLong(at);
        out.writeUTF(user);
        out.writeUTF(item);
        out.writeUTF(brand);
        out.writeUTF(country);
        return out.getCopyOfBuffer();
    }

    static PeerEvent read(byte[] bytes) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        PeerEvent event = new PeerEvent();
        event.type = in.readByte();
        event.version = in.readInt();
        event.quantity = in.readLong();
        event.at = in.readLong();
        event.user = in.readUTF();
        event.item = in.readUTF();
        event.brand = in.readUTF();
        event.country = in.readUTF();
        return event;
    }
}
