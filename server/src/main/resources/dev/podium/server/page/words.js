// @ts-check
// Numbers and phrases for people.

const ROUNDED = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 6, maximumFractionDigits: 0, roundingPriority: 'morePrecision',
});

/** Groups the thousands, and keeps every digit. @param {number | string} number */
export const digits = (number) => String(number).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

/** Below this a number that has digits without end is written with an exponent. */
const TINY = 1e-4;

/** @param {string} number */
const isTiny = (number) => Number(number) !== 0 && Math.abs(Number(number)) < TINY;

/** Every digit of such a number. @param {string} number */
export const inFull = (number) => (isTiny(number) ? Number(number).toExponential() : digits(number));

/** Six digits or the whole part, and a sign if that is not all. @param {string} number */
export function rounded(number) {
  const short = isTiny(number) ? Number(Number(number).toPrecision(6)).toExponential() : ROUNDED.format(Number(number));
  return short === inFull(number) ? short : `≈${short}`;
}

/** As the API takes it. @param {number} millis */
export const instant = (millis) => new Date(millis).toISOString().replace('.000', '');

/** @param {string} iso an instant in UTC */
export const utc = (iso) => `${iso.slice(0, 19).replace('T', ' ')} UTC`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A message of the server as a sentence. Most begin with a name, whose case matters. @param {string} message */
export const sentence = (message) => `${message.replace(/^(cannot|the) /, (word) => word[0].toUpperCase() + word.slice(1))}.`;

/** In the largest unit that divides it. @param {number} millis */
export function exactDuration(millis) {
  const [unit, size] = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000 }).find(([, whole]) => millis % whole === 0) ?? ['s', 1000];
  return `${digits(millis / size)} ${unit}`;
}

/** Roughly. @param {number} seconds */
export function duration(seconds) {
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}
