// @ts-check
// Finds the values that a person means by what they typed or pasted.

/** @typedef {import('./picker.js').Value} Value */

/** @param {Value} text */
const folded = (text) => (text ?? '').trim().toLowerCase();

/**
 * Those that contain the text in any case: the very text, then the same in another case, then those that begin with it.
 * @param {Value[]} values @param {string} text @returns {Value[]}
 */
export function matches(values, text) {
  if (!text) return values;
  const sought = folded(text);
  /** @param {Value} value @returns {number} */
  const distance = (value) => (value === text ? 0 : folded(value) === sought ? 1 : folded(value).startsWith(sought) ? 2 : 3);
  const near = Map.groupBy(values.filter((value) => folded(value).includes(sought)), distance);
  return [0, 1, 2, 3].flatMap((steps) => near.get(steps) ?? []);
}

/** The only value that differs from the text in no more than case and outer spaces, or else the text. @param {Value[]} values @param {string} text */
export function meant(values, text) {
  const alike = values.filter((value) => value && folded(value) === folded(text));
  return (alike.length === 1 && alike[0]) || text;
}

/** @param {string} text */
export const isList = (text) => /[\n\t,;]/.test(text);

/**
 * The items of a list, one for each line or cell, or else between commas or semicolons. A known value stays whole.
 * @param {Value[]} values @param {string} text @returns {string[]}
 */
export function itemsOf(values, text) {
  if (!isList(text) || values.includes(meant(values, text))) return [text];
  return text.split(/[\n\t]/.test(text.trim()) ? /[\n\t]/ : /[,;]/).map((item) => item.trim()).filter(Boolean);
}
