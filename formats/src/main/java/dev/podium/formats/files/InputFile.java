package dev.podium.formats.files;

import dev.podium.formats.binary.DamagedFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.zip.ZipException;

/**
 * One file of events, as it was when it was found.
 *
 * @param name as the user gave it, for messages
 * @param path absolute
 */
public record InputFile(String name, String path, long size, long modified) implements Serializable {

    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

    /** Throws an {@link InputException} if it has changed or gone, or if the file system fails. */
    public void checkUnchanged(Disk disk) {
        Disk.Status present;
        try {
            present = disk.status(path);
        } catch (IOException failure) {
            throw unreadable(name, failure);
        }
        // An object store may list a time to the millisecond, and give only its second when asked for the file.
        boolean sameTime = present.modified() == modified || present.modified() == modified - modified % 1000;
        if (present.folder() || present.size() != size || !sameTime) {
            throw new InputException(name + ": the file has changed since its reading began");
        }
    }

    static InputException unreadable(String name, IOException failure) {
        return new InputException(explain(name, failure), failure);
    }

    static String explain(String name, IOException failure) {
        if (failure instanceof DamagedFile) {
            return name + ": " + failure.getMessage();
        }
        if (failure instanceof EOFException || failure instanceof ZipException) {
            return name + ": the gzip data is " + (failure instanceof EOFException ? "cut short" : "damaged")
                    + "; copy or compress the file again";
        }
        if (failure instanceof NoSuchFileException) {
            return name + ": no such file";
        }
        return name + ": cannot be read: "
                + (failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage());
    }

    /** {@link Gunzipped} if the bytes are gzipped. */
    static InputStream content(InputStream onDisk) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(onDisk, 2);
        byte[] head = bytes.readNBytes(2);
        bytes.unread(head);
        return Arrays.equals(head, GZIP_MAGIC) ? new Gunzipped(bytes) : bytes;
    }

    /** Damage would otherwise show only after the events before it had been counted or sent. */
    void checkGzip(Disk disk) throws IOException {
        try (InputStream onDisk = disk.open(path);
                InputStream content = content(onDisk)) {
            if (content instanceof Gunzipped) {
                content.transferTo(OutputStream.nullOutputStream());
            }
        }
    }
}
