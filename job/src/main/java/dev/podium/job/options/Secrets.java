package dev.podium.job.options;

import java.util.regex.Pattern;

/** Keeps credentials out of messages. */
public final class Secrets {
    // Greedy, since a password that was not percent-encoded may hold any character.
    private static final Pattern CREDENTIALS = Pattern.compile("(?<=://).*@");

    private Secrets() {}

    /** Replaces the user and password of any URI in the text. */
    public static String hide(String text) {
        return CREDENTIALS.matcher(text).replaceAll("***@");
    }
}
