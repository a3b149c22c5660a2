package dev.podium.formats.files;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TaggedInputStream;

/**
 * The content of a gzip file. Damage is a {@link ZipException} or an {@link EOFException}, and any other failure is the disk's. The JDK's
 * reader would end without a word after any member of the file, if the disk is slow or fails there, or the next is damaged.
 */
final class Gunzipped extends ProxyInputStream {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final TaggedInputStream disk;

    Gunzipped(InputStream onDisk) throws IOException {
        super(InputStream.nullInputStream());
        this.disk = new TaggedInputStream(onDisk);
        try {
            in = new GzipCompressorInputStream(new BufferedInputStream(disk, BUFFER_BYTES), true);
        } catch (IOException failure) {
            handleIOException(failure);
        }
    }

    @Override
    protected void handleIOException(IOException failure) throws IOException {
        disk.throwIfCauseOf(failure);
        throw failure instanceof EOFException ? failure : new ZipException(failure.getMessage());
    }
}
