package dev.podium.job.codec;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EncoderTest {
    /** {@code -Dpodium.tries=1000000} makes a longer run of it. */
    @Test
    void eachPartIsReadBackAndThoseThatAreKeysKeepTheirOrder() {
        Random random = new Random(1);
        Encoder out = new Encoder();
        for (int left = Integer.getInteger("podium.tries", 2000); left > 0; left--) {
            long number = random.nextLong() >> random.nextInt(64);
            double score = Math.scalb(random.nextGaussian(), random.nextInt(-1000, 1030));
            BigDecimal decimal = new BigDecimal(
                    new BigInteger(random.nextInt(200), random).multiply(BigInteger.valueOf(random.nextInt(-1, 2))),
                    random.nextInt(-40, 300));
            String text = random.nextInt(9) == 0
                    ? null
                    : random.ints(random.nextInt(200), 0, 0xd7ff)
                            .mapToObj(Character::toString)
                            .collect(joining());

            Decoder in = new Decoder(out.number(number)
                    .count(number >>> 1)
                    .text(text)
                    .fixed(number)
                    .ordered(score)
                    .decimal(decimal)
                    .take());

            assertThat(Arrays.asList(in.number(), in.count(), in.text(), in.fixed(), in.ordered()))
                    .containsExactly(number, number >>> 1, text, number, score);
            assertThat(in.decimal()).isEqualByComparingTo(decimal);
            assertThat(in.isAtEnd()).isTrue();
            long other = random.nextLong() >> random.nextInt(64);
            assertThat(Integer.signum(
                            out.fixed(number).take().compareTo(out.fixed(other).take())))
                    .isEqualTo(Long.compare(number, other));
            assertThat(Integer.signum(out.ordered(score)
                            .take()
                            .compareTo(out.ordered((double) other).take())))
                    .isEqualTo(Double.compare(score, (double) other));
        }
    }
}
