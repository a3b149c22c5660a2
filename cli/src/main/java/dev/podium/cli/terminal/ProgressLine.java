package dev.podium.cli.terminal;

import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** A bar on standard error that shows long work. It draws nothing unless the output is a terminal. */
public final class ProgressLine implements AutoCloseable {
    private static final int STEPS = 1000;
    private static final int WIDTH = 78;

    private final long total;
    private final @Nullable ProgressBar bar;

    public ProgressLine(String task, long total) {
        this.total = Math.max(1, total);
        this.bar = Ansi.AUTO.enabled()
                ? new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(STEPS)
                        .setUnit("", STEPS / 100)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(250)
                        .continuousUpdate()
                        .clearDisplayOnFinish()
                        .setConsumer(new ConsoleProgressBarConsumer(System.err, WIDTH))
                        .build()
                : null;
    }

    public boolean isShown() {
        return bar != null;
    }

    public void reach(long done) {
        if (bar != null) {
            bar.stepTo(Math.min(STEPS, done * STEPS / total));
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
