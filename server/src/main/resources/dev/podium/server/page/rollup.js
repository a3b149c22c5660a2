// @ts-check
import { Address } from './address.js';
import { Failure, MOST_ROWS, sums } from './api.js';
import { sliding } from './bars.js';
import { Calendar } from './calendar.js';
import { chart } from './chart.js';
import { Choices } from './choices.js';
import { byId, html } from './dom.js';
import { checkboxes, dropdown, limitField } from './fields.js';
import { breakdown, intervals, sealing, totals } from './figures.js';
import { patch } from './patch.js';
import { Picker } from './picker.js';
import { doubt } from './problems.js';
import { RangeFields } from './range.js';
import { adjustmentsOf, columnsOf, groupsOf } from './series.js';
import { choose, go } from './steps.js';
import { counted, instant } from './words.js';

/** @typedef {import('./range.js').Range} Range */

const MOST_COLUMNS = 1000;
const ADJUSTMENTS = 'adjustments';

/** A rollup's sums over a range of time, by interval and by group. @param {import('./api.js').Declared} declared @returns {import('./app.js').View} */
export function rollupView(declared) {
  let { ranges } = declared;
  const grain = ranges[0].interval;
  const calendar = new Calendar(declared.timezone ?? 'UTC', declared.startsAt);
  const choices = new Choices(declared);
  const time = new RangeFields(calendar, grain);
  const filters = new Map(declared.splits.map((field) => [field, new Picker(`Only ${field}`, {
    blank: '(any)',
    suggest: () => valuesOf(field),
    typed: (text, stay) => go(new Address().withWhere(field, text || null), { stay }),
    picked: (value, stay) => go(new Address().withWhere(field, value), { stay }),
  })]));
  // An empty value says that there is no grouping, where no value would give the default.
  const grouping = checkboxes('Group by', declared.splits, (fields) => choose({ groupBy: fields.length ? fields : '' }));
  const limit = limitField('Groups');
  const figures = dropdown('Show', (show) => choose({ show: show || null }));

  /** @param {Address} address */
  const groupedBy = (address) => (address.one('groupBy') === null ? declared.splits.slice(0, 1) : address.all('groupBy').filter(Boolean));

  /** @param {Address} address @param {Range} range */
  const narrowed = (address, { from, to }) => ({ ...choices.body(address), from: instant(from), to: instant(to) });

  /** Those that the range has, under the other filters. @param {string} field */
  async function valuesOf(field) {
    const address = new Address().withWhere(field, null);
    const { rows } = await sums(declared, { ...narrowed(address, time.of(address, ranges)), groupBy: [field], limit: MOST_ROWS });
    return [null, ...rows.map((row) => row.dimensionValues[field])];
  }

  /** @param {import('./api.js').Sums} answer @param {Range} range @param {Address} address */
  function drawing(answer, range, address) {
    const { interval } = range;
    const [fields, adjusting] = [groupedBy(address), address.one('show') === ADJUSTMENTS];
    const adjusted = adjustmentsOf(answer.rows);
    // An adjustment can come at any time, so none is sealed.
    const drawn = adjusting ? { rows: adjusted, watermark: null } : answer;
    const groups = groupsOf(drawn.rows, fields);
    const starts = new Set(drawn.rows.map((row) => row.start)).size;
    const columns = interval && starts <= MOST_COLUMNS ? columnsOf(drawn, groups, range, (start) => calendar.start(start, interval, 1)) : [];
    const unsure = doubt(answer.problems);
    const what = adjusting ? ADJUSTMENTS : 'events';
    /** @param {number} at */
    const label = (at) => calendar.text(calendar.start(at, interval ?? grain), interval ?? grain);
    const watermark = answer.watermark && calendar.text(Date.parse(answer.watermark), grain);
    return [
      totals(answer),
      html('p', { class: 'aside', 'data-key': 'range' }, `${time.describe(range)} ${sealing(answer, watermark)}`),
      adjusting && html('h2', {}, 'Only the adjustments are drawn below.'),
      !adjusted.length && (adjusting || !answer.total.count) && html('p', { class: 'empty' },
        unsure ? `Nothing is counted in this range so far. ${unsure}` : choices.prompt(address) ?? `No ${what} in this range.`),
      starts > MOST_COLUMNS && html('p', { class: 'empty' }, `${counted(starts, String(interval))} are too many to draw. Choose a longer interval or a shorter range.`),
      columns.length > 0 && chart(columns, range, drawn.watermark, label),
      fields.length > 0 && groups.length > 0 && breakdown(groups, fields, Number(limit.of(address))),
      columns.length > 0 && intervals(columns, fields.length ? groups : [], String(interval), label),
    ];
  }

  return {
    controls: [...choices.elements, ...time.elements, ...[...filters.values(), limit, figures, grouping].map((field) => field.element)],
    complete: (address) => choices.complete(address),

    show(address, latest) {
      ({ ranges } = latest);
      choices.show(address);
      time.show(address, ranges);
      filters.forEach((picker, field) => picker.show(address.where.get(field) ?? null));
      grouping.show(groupedBy(address));
      grouping.element.hidden = !filters.size;
      limit.show(address);
      limit.element.hidden = !groupedBy(address).length;
      figures.show(address.one('show') ?? '', [['', 'Sums'], [ADJUSTMENTS, 'Adjustments']]);
      figures.element.hidden = latest.late === null && address.one('show') === null;
    },

    async read(address) {
      const [range, groupBy] = [time.of(address, ranges), groupedBy(address)];
      if (!(Number(limit.of(address)) >= 1)) throw new Failure(400, 'the address has a limit that is no number of groups');
      const body = { ...narrowed(address, range), ...(groupBy.length && { groupBy }), ...(range.interval && { interval: range.interval }) };
      const given = await sums(declared, body);
      if (![null, given.adjustments && ADJUSTMENTS].includes(address.one('show'))) {
        throw new Failure(400, `the address has show=${address.one('show')}, but only a rollup with close shows ${ADJUSTMENTS}`);
      }
      // Nothing is shown as sealed beside a problem, though the buckets before the watermark may be.
      const answer = given.problems.length ? { ...given, watermark: null } : given;
      return { body, answer, draw: () => sliding(byId('result'), () => patch(byId('result'), drawing(answer, range, address))) };
    },
  };
}
