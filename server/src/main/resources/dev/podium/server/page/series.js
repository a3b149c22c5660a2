// @ts-check
// Adds a rollup's rows up by group and by interval, exactly. All figures on show come from one answer, so they agree.

/**
 * @typedef {import('./api.js').Totals} Totals
 * @typedef {import('./api.js').RollupRow} RollupRow
 * @typedef {Totals & {adjustments: Totals | null}} Figures `adjustments` is null if there are none
 * @typedef {Figures & {key: string, values: string[]}} Group
 * @typedef {Figures & {start: number, end: number, open: boolean, partial: boolean, parts: (string | null)[]}} Column
 *   `parts` has the sum of each coloured group and then that of all others, or null where there are no events
 */

/** So many groups have a colour of their own. */
export const COLOURS = 6;

/** @param {number} at the place of a group, from 0 */
export const colour = (at) => `series-${Math.min(at, COLOURS)}`;

/** The rows that have adjustments, with those as their figures. @param {RollupRow[]} rows @returns {RollupRow[]} */
export const adjustmentsOf = (rows) =>
  rows.flatMap(({ adjustments, ...row }) => (adjustments && (adjustments.count || Number(adjustments.sum)) ? { ...row, ...adjustments } : []));

/** Largest first. @param {RollupRow[]} rows @param {string[]} fields @returns {Group[]} */
export const groupsOf = (rows, fields) =>
  [...Map.groupBy(rows, groupKey)]
    .map(([key, some]) => ({ key, values: fields.map((field) => some[0].dimensionValues[field]), ...figures(some) }))
    .sort((one, other) => Number(other.sum) - Number(one.sum) || one.key.localeCompare(other.key));

/**
 * @param {{rows: RollupRow[], watermark: string | null}} answer @param {Group[]} groups @param {import('./range.js').Range} range
 * @param {(start: number) => number} endOf @returns {Column[]}
 */
export function columnsOf({ rows, watermark }, groups, range, endOf) {
  const places = new Map(groups.map(({ key }, at) => [key, Math.min(at, COLOURS)]));
  return [...Map.groupBy(rows, (row) => Date.parse(row.start ?? ''))].map(([start, some]) => {
    const end = endOf(start);
    const parts = Map.groupBy(some, (row) => places.get(groupKey(row)));
    return {
      start,
      end,
      open: watermark === null || Math.min(end, range.to) > Date.parse(watermark),
      partial: start < range.from || end > range.to,
      parts: groups.slice(0, COLOURS + 1).map((_, at) => (parts.has(at) ? total(parts.get(at) ?? []).sum : null)),
      ...figures(some),
    };
  });
}

/** @param {RollupRow} row */
const groupKey = (row) => JSON.stringify(row.dimensionValues);

/** @param {RollupRow[]} rows @returns {Figures} */
function figures(rows) {
  const adjusted = adjustmentsOf(rows);
  return { ...total(rows), adjustments: adjusted.length ? total(adjusted) : null };
}

/** @param {Totals[]} rows @returns {Totals} */
function total(rows) {
  const decimals = rows.map(({ sum }) => sum.split('.'));
  const scale = decimals.reduce((most, [, fraction = '']) => Math.max(most, fraction.length), 0);
  const units = decimals.reduce((sum, [whole, fraction = '']) => sum + BigInt(whole + fraction.padEnd(scale, '0')), 0n);
  const text = String(units < 0 ? -units : units).padStart(scale + 1, '0');
  const point = text.length - scale;
  return {
    sum: `${units < 0 ? '-' : ''}${text.slice(0, point)}.${text.slice(point)}`.replace(/\.?0*$/, ''),
    count: rows.reduce((sum, { count }) => sum + count, 0),
  };
}
