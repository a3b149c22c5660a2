package dev.podium.job.source;

import dev.podium.formats.schemas.Schemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the stages must know about the messages that they are given. */
public interface InputDescription {

    /** For each {@link Message#topic}, the full names of the tables that it serves. */
    Map<String, List<String>> tables();

    /** How to read the messages that are not JSON. */
    default Schemas schemas() {
        return Schemas.NONE;
    }

    /** The topic that carries sweeps, if there is one. */
    default Optional<String> controlTopic() {
        return Optional.empty();
    }

    default HiddenInput hidden() {
        return HiddenInput.NONE;
    }

    /** Where moves go, unless nobody follows them. */
    default Optional<MovesOutput> moves() {
        return Optional.empty();
    }

    /** Whether the messages come with a user's watermarks, which are then all that tells what is still unread. */
    default boolean hasWatermarks() {
        return false;
    }

    /** False if a last watermark can only come from a stop with {@code --drain}, which leaves events unread. */
    default boolean mayEnd() {
        return true;
    }

    /** How to learn what is still unread, if the input can tell. */
    default Optional<InputOffsets.Opener> backlog() {
        return Optional.empty();
    }

    /** How to read the topics a second time, if there are any. Only then is a table's history read. */
    default Optional<TopicPast> past() {
        return Optional.empty();
    }
}
