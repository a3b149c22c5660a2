// @ts-check
import { call, pathOf } from './api.js';
import { Bars } from './bars.js';
import { chart } from './chart.js';
import { Choices } from './choices.js';
import { byId, digits, dropdown, html } from './dom.js';
import { showSnippets } from './snippets.js';

/**
 * A rollup's recent sums over time, and the largest values of one dimension in that time.
 * @param {import('./api.js').Declared} declared @param {() => void} changed @returns {import('./api.js').View}
 */
export function rollupView(declared, changed) {
  const choices = new Choices(declared, changed);
  const span = dropdown('Range', declared.ranges.map(({ interval, count }) =>
    [interval, count === 1 ? `This ${interval}` : `Last ${count} ${interval}s`]), changed);
  const field = dropdown('Break down by', declared.splits.map((name) => [name, name]), changed);
  const totals = html('dl', { class: 'totals' });
  const plot = html('div');
  const largest = new Bars('Largest sums');
  byId('controls').replaceChildren(...choices.labels, span.label, ...(declared.splits.length ? [field.label] : []));
  byId('result').replaceChildren(totals, plot, html('div', { class: 'breakdown' }, largest.element));

  return {
    async refresh({ ranges, timezone }) {
      const range = ranges[span.select.selectedIndex];
      const asked = { ...(await choices.chosen()), from: range.from, to: range.to };
      const body = { ...asked, interval: range.interval };
      const by = field.select.value;
      const [overTime, byField] = await Promise.all([
        call(pathOf(declared), body),
        by ? call(pathOf(declared), { ...asked, groupBy: [by], limit: 5 }) : { rows: [] },
      ]);
      return () => {
        totals.replaceChildren(...['Total', 'Sealed', 'Open'].map((name) => total(name, overTime[name.toLowerCase()])));
        plot.replaceChildren(overTime.rows.length
          ? chart(overTime, range, timezone ?? 'UTC')
          : html('p', { class: 'empty' }, 'No events in this range.'));
        largest.show(byField.rows.map((/** @type {{dimensionValues: Record<string, string>, sum: string}} */ row) =>
          ({ value: row.dimensionValues[by], metric: row.sum })));
        showSnippets(declared, body);
      };
    },
  };
}

/** @param {string} name @param {{sum: string, count: number}} totals */
const total = (name, { sum, count }) =>
  html('div', { class: name.toLowerCase() },
    html('dt', {}, name),
    html('dd', {}, digits(sum), html('small', {}, `${digits(count)} ${count === 1 ? 'event' : 'events'}`)));
