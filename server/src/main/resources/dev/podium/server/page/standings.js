// @ts-check
// Draws what the reads of a ranking answer. Every place is one in the whole ranking, as the server gives it.
import { bars } from './bars.js';
import { html, named } from './dom.js';
import { periodLine } from './periods.js';
import { doubt } from './problems.js';
import { digits, exactDuration, inFull, rounded } from './words.js';

/**
 * @typedef {import('./api.js').Declared} Declared
 * @typedef {import('./api.js').Row} Row
 * @typedef {object} Asked
 * @property {Declared} declared
 * @property {import('./api.js').Body} body
 * @property {string | null} sought
 * @property {import('./versus.js').Comparison | null} comparison
 * @property {boolean} nothingBefore whether the period before was asked for, and there is none
 * @property {string | null} prompt
 */

/** @type {Record<string, string>} */
const METRICS = {
  COUNT: 'Count', SUM: 'Sum', MAX: 'Greatest', MIN: 'Least', LAST: 'Latest', AVG: 'Average', DISTINCT: 'Distinct values',
};

/** @param {Asked} asked @param {import('./api.js').Topks} answer @param {import('./api.js').Position | null} found */
export function standings(asked, { topks: rows, period, problems }, found) {
  const { declared, body, sought, prompt } = asked;
  const shown = new Set(rows.map(({ value }) => value));
  const top = rows.map((row) => bar(asked, row));
  const near = !found || shown.has(sought ?? '') ? [] : found.topks.map((row) => bar(asked, row));
  const absent = body.among?.filter((value) => !shown.has(value)) ?? [];
  const within = declared.metric?.keep ? `in the first ${digits(declared.metric.keep)}` : 'here';
  const unsure = doubt(problems);
  const whose = body.entity === undefined && !body.dimensionValues ? '' : ' for this choice';
  return [
    period !== undefined && periodLine(period),
    caveat(asked, problems),
    found !== null && html('div', { class: 'position', 'data-key': 'position' },
      html('p', { role: 'status' }, named(sought ?? ''), standing(found, unsure)),
      bars('Neighbours', near, [...top, ...near])),
    rows.length > 0 && html('div', { class: 'headings' },
      html('span', {}, declared.dimension ?? '', body.among ? ', with its place in the whole ranking' : ''), html('span', {}, measure(declared))),
    bars('Top rows', top, [...top, ...near]),
    absent.length > 0 && html('p', { class: 'aside' },
      `Not ranked ${within}: `, ...absent.flatMap((value) => [', ', named(value)]).slice(1), '.', unsure ? ` ${unsure}` : ''),
    !rows.length && !absent.length && html('p', { class: 'empty' },
      unsure ? `No rows${whose} so far. ${unsure}`
        : prompt ?? (period?.final ? `No rows${whose} in this period.` : `No rows${whose} right now. They appear as events arrive.`)),
  ];
}

/** Says so if the fault lies with what the rows are compared with. @param {Asked} asked @param {import('./api.js').Problem[]} problems */
function caveat({ declared, comparison, nothingBefore }, problems) {
  /** @param {string} text */
  const notice = (text) => html('p', { class: 'notice', 'data-key': 'versus' }, text);
  if (nothingBefore) return notice('No period before this one is kept, so there is nothing to compare with.');
  if (!comparison || comparison.other.name === declared.name) return false;
  const { name, backfill, problems: theirs } = comparison.other;
  if (backfill) return notice(`The comparison is with old rows: ${name} is being backfilled.`);
  return theirs.some(({ kind, message }) => kind === 'gap' && problems.some((problem) => problem.message === message))
    && notice(`The comparison is with incomplete rows: ${name} may lack events.`);
}

/** What follows the sought value in its sentence. @param {import('./api.js').Position} found @param {string | null} unsure */
function standing({ position, size, percentile, beyond, topks }, unsure) {
  if (position === null || percentile === null) {
    const where = beyond ? `in the first ${digits(beyond)} of ${digits(size)}, and no more are kept` : 'ranked here';
    return ` is not ${where}. ${unsure ?? 'Find needs the whole value: choose it from the list, or press Enter.'}`;
  }
  const shared = topks.filter(({ place }) => place === position).length > 1;
  // Rounded down, so that only the first has 100.
  const share = percentile < 0.1 ? percentile.toPrecision(1) : Math.floor(percentile * 10 + 1e-9) / 10;
  return ` ${shared ? 'shares' : 'is'} number ${digits(position)} of ${digits(size)}, at percentile ${share}.`;
}

/** @param {Declared} declared */
const measure = ({ metric }) => [
  METRICS[metric?.type ?? ''] ?? 'Metric',
  metric?.halfLifeMillis && `halving every ${exactDuration(metric.halfLifeMillis)}`,
  metric?.order === 'ASC' && 'lowest first',
].filter(Boolean).join(', ');

/** Averages and decayed sums have digits without end. Every other metric is shown whole. @param {Declared} declared @param {string} number */
const figure = ({ metric }, number) => (metric?.type === 'AVG' || metric?.halfLifeMillis ? rounded : digits)(number);

/** @param {Asked} asked @param {Row} row @returns {import('./bars.js').Bar} */
function bar({ declared, comparison, sought }, { place, value, metric, tieBreak, properties, versus }) {
  const notes = Object.entries(properties).map(([name, text]) => html('small', {}, `${name}: `, named(text)));
  if (tieBreak !== undefined) notes.push(html('small', {}, `${declared.metric?.tieBreak}: ${digits(tieBreak)}`));
  const keep = comparison?.other.metric?.keep;
  if (comparison) {
    const absent = keep ? `not in its first ${digits(keep)}` : 'not ranked';
    notes.push(html('small', {}, `${comparison.label}: ${
      versus ? `number ${digits(versus.position)} with ${figure(comparison.other, versus.metric)}` : absent}`));
  }
  const shown = figure(declared, metric);
  return {
    key: value,
    place,
    name: [named(value)],
    notes,
    size: Number(metric),
    figure: html('span', { class: 'metric', title: shown.startsWith('≈') && inFull(metric) }, shown),
    movement: comparison !== null && movement(versus ? versus.position - place : keep ? 'unknown' : 'new'),
    style: [place === 1 && 'first', value === sought && 'found'].filter(Boolean).join(' '),
  };
}

/** @param {number | 'new' | 'unknown'} rise unknown if the row may lie past what the other ranking keeps */
function movement(rise) {
  /** @param {string} kind @param {string} text @param {string} [spoken] */
  const mark = (kind, text, spoken = kind) => html('span', { class: `movement ${kind}`, role: 'img', 'aria-label': spoken }, text);
  if (typeof rise === 'string') return mark(rise, rise === 'new' ? 'new' : '?');
  const places = digits(Math.abs(rise));
  return rise > 0 ? mark('up', `▲${places}`, `up ${places}`) : rise < 0 ? mark('down', `▼${places}`, `down ${places}`) : mark('same', '=');
}
