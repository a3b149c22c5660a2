// @ts-check
import { digits, svg } from './dom.js';

// Places are percentages of the chart, so that it fits any width without stretching its text.
const TOP = 12;
const BOTTOM = 90;

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const FORMATS = {
  second: { timeStyle: 'medium' },
  minute: { timeStyle: 'short' },
  hour: { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' },
  day: { month: 'short', day: 'numeric' },
  week: { dateStyle: 'medium' },
  month: { year: 'numeric', month: 'short' },
};

/**
 * A column for each interval. One that ends after the watermark is drawn as open.
 * @param {{rows: {start: string, sum: string, count: number}[], watermark: string | null}} answer
 * @param {import('./api.js').RecentRange} range @param {string} timeZone
 */
export function chart({ rows, watermark }, range, timeZone) {
  // Retention can cut into the first interval.
  const from = Math.min(Date.parse(range.from), Date.parse(rows[0].start));
  const to = Date.parse(range.to);
  const sealedBefore = watermark === null ? -Infinity : Date.parse(watermark);
  const sums = rows.map((row) => Number(row.sum));
  const [least, most] = [Math.min(0, ...sums), Math.max(0, ...sums)];
  const slot = 100 / range.count;
  const time = formatter(range.interval, timeZone);
  /** @param {number} instant */
  const x = (instant) => ((instant - from) / (to - from)) * 100;
  /** @param {number} sum */
  const y = (sum) => BOTTOM - ((sum - least) / (most - least || 1)) * (BOTTOM - TOP);

  const columns = rows.map(({ start, sum, count }, at) => {
    const left = x(Date.parse(start));
    const state = range.openFrom !== null && Date.parse(start) < Date.parse(range.openFrom) ? 'sealed' : 'open';
    return svg('rect', {
      class: state, rx: 2, x: `${left + slot * 0.1}%`, width: `${slot * 0.8}%`,
      y: `${Math.min(y(sums[at]), y(0))}%`, height: `${Math.max(0.4, Math.abs(y(sums[at]) - y(0)))}%`,
    }, svg('title', {}, `${time.format(Date.parse(start))}: ${digits(sum)} from ${digits(count)} events`));
  });
  const levels = [...new Set([most, 0, least])];
  return svg('svg', { class: 'chart', role: 'img', 'aria-label': `The sum for each ${range.interval}` },
    ...levels.map((sum) => svg('line', { class: 'grid', x1: 0, x2: '100%', y1: `${y(sum)}%`, y2: `${y(sum)}%` })),
    ...columns,
    ...levels.filter(Boolean).map((sum) => svg('text', { x: 0, y: `${y(sum)}%`, dy: -4 }, digits(sum))),
    svg('text', { x: 0, y: '99%' }, time.format(from)),
    svg('text', { x: '100%', y: '99%', 'text-anchor': 'end' }, `${time.format(to)} (${time.resolvedOptions().timeZone})`),
    ...(sealedBefore >= from && sealedBefore <= to ? mark(x(sealedBefore)) : []));
}

/** @param {number} at */
const mark = (at) => [
  svg('line', { class: 'watermark', x1: `${at}%`, x2: `${at}%`, y1: 0, y2: `${BOTTOM}%` }),
  svg('text', { x: `${at}%`, y: 10, dx: at < 50 ? 6 : -6, 'text-anchor': at < 50 ? 'start' : 'end' }, 'watermark'),
];

/** A browser knows Java's `Z` as `UTC`, and its `GMT+09:00` as `+09:00`. @param {string} interval @param {string} timeZone */
function formatter(interval, timeZone) {
  const options = { ...FORMATS[interval], hourCycle: /** @type {const} */ ('h23') };
  return new Intl.DateTimeFormat('en', { ...options, timeZone: timeZone.replace(/^(UTC|GMT|UT)(?=[+-])/, '').replace(/^(Z|UT)$/, 'UTC') });
}
