// @ts-check
// A rollup's answer in numbers: its totals, its largest groups, and each interval.
import { bars } from './bars.js';
import { html, named } from './dom.js';
import { marks } from './problems.js';
import { COLOURS, colour } from './series.js';
import { counted, digits } from './words.js';

/** @typedef {import('./series.js').Group} Group */

/** @param {import('./api.js').Sums} answer */
export const totals = (answer) =>
  html('dl', { class: 'totals' },
    total('Total', answer.total, ...marks(answer.problems), answer.final && html('span', { class: 'mark final' }, 'Final')),
    ...(answer.watermark === null || answer.final ? [] : [total('Sealed', answer.sealed), total('Open', answer.open)]),
    answer.adjustments !== undefined && total('Adjustments', answer.adjustments));

/** @param {string} name @param {import('./api.js').Totals} totals @param {...import('./dom.js').Child} notes */
const total = (name, { sum, count }, ...notes) =>
  html('div', { class: name.toLowerCase() },
    html('dt', {}, name, ...notes),
    html('dd', {}, digits(sum), html('small', {}, counted(count, 'event'))));

/** What may still change. @param {import('./api.js').Sums} answer @param {string | null} watermark as text */
export function sealing({ final, adjustments }, watermark) {
  const late = adjustments ? ' What came after a close is an adjustment, which the other figures leave out.' : '';
  if (final) return `The range has closed, and its sums no longer change.${late}`;
  if (watermark === null) return `These figures may be incomplete.${late}`;
  return `The job has counted every event that came on time up to the watermark, ${watermark}. What lies before it is sealed, `
    + `and changes only by a late event or a correction. The rest is open: it is still filling, and drawn paler.${late}`;
}

/** @param {Group[]} groups @param {string[]} fields @param {number} limit */
export const breakdown = (groups, fields, limit) =>
  html('div', { class: 'breakdown', 'data-key': 'breakdown' },
    html('div', { class: 'headings' }, html('span', {}, fields.join(' · ')), html('span', {}, 'Sum')),
    bars('Largest sums', groups.slice(0, limit).map((group, at) => ({
      key: group.key,
      place: at + 1,
      name: nameOf(group),
      notes: [html('small', {}, counted(group.count, 'event')), group.adjustments !== null && html('small', {}, `adjustments: ${digits(group.adjustments.sum)}`)],
      size: Number(group.sum),
      figure: html('span', { class: 'metric' }, digits(group.sum)),
      style: colour(at),
    }))),
    groups.length > limit && html('p', { class: 'aside' }, `These are the largest ${digits(limit)} of ${counted(groups.length, 'group')}.`));

/**
 * Newest first, with a column for each colour of the chart.
 * @param {import('./series.js').Column[]} columns @param {Group[]} groups none if there is no grouping
 * @param {string} interval @param {(instant: number) => string} time
 */
export function intervals(columns, groups, interval, time) {
  const headings = groups.slice(0, COLOURS + 1).map((group, at) =>
    html('th', { class: `part ${colour(at)}` }, ...(at < COLOURS ? nameOf(group) : [counted(groups.length - COLOURS, 'other')])));
  const adjusted = columns.some(({ adjustments }) => adjustments);
  return html('div', { class: 'intervals', 'data-key': 'intervals', role: 'region', 'aria-label': `Each ${interval}`, tabindex: 0 },
    html('table', {},
      html('thead', {}, html('tr', {}, html('th', {}, interval), html('th', {}, 'Sum'), html('th', {}, 'Events'), ...headings,
        adjusted && html('th', { class: 'part' }, 'Adjustments'))),
      html('tbody', {}, ...columns.toReversed().map(({ start, open, partial, sum, count, parts, adjustments }) =>
        html('tr', { 'data-key': start },
          html('th', { scope: 'row' }, time(start), partial && html('small', {}, ' in part'), open && html('small', {}, ' open')),
          html('td', {}, digits(sum)),
          html('td', {}, digits(count)),
          ...headings.map(({ className, textContent }, at) =>
            html('td', { class: className, 'data-name': textContent ?? '' }, parts[at] !== null && digits(parts[at] ?? ''))),
          adjusted && html('td', { class: 'part', 'data-name': 'Adjustments' }, adjustments !== null && digits(adjustments.sum)))))));
}

/** @param {Group} group */
const nameOf = ({ values }) => values.flatMap((value) => [' · ', named(value)]).slice(1);
