package dev.podium.core;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/** The one spelling of each decimal, so that equal numbers are equal objects. */
public final class Decimals {
    private Decimals() {}

    /** Has no zeros after the point, and no exponent in place of those before it. */
    public static BigDecimal plain(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }

    /** The shortest that gives a double. */
    public static BigDecimal shortest(double number) {
        return number == (int) number
                ? BigDecimal.valueOf((int) number)
                : plain(new BigDecimal(NumberOutput.toString(number, true)));
    }
}
