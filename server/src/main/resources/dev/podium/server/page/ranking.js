// @ts-check
import { call, pathOf } from './api.js';
import { Bars } from './bars.js';
import { Choices } from './choices.js';
import { byId, digits, dropdown, html, say, textField } from './dom.js';
import { showSnippets } from './snippets.js';

const AROUND = 1;

/**
 * The top of a ranking, and the position of one value in it.
 * @param {import('./api.js').Declared} declared @param {() => void} changed @returns {import('./api.js').View}
 */
export function rankingView(declared, changed) {
  const choices = new Choices(declared, changed);
  const limit = dropdown('Rows', ['10', '25', '100'].map((rows) => [rows, `Top ${rows}`]), changed);
  const sought = textField(`Find ${declared.dimension}`, changed);
  const top = new Bars('Top rows');
  const neighbours = new Bars('Neighbours');
  const empty = html('p', { class: 'empty', hidden: '' });
  const place = html('p', { role: 'status' });
  const position = html('div', { class: 'position', hidden: '' }, place, neighbours.element);
  byId('controls').replaceChildren(...choices.labels, limit.label, sought.label);
  byId('result').replaceChildren(position, top.element, empty);

  return {
    async refresh() {
      const chosen = await choices.chosen();
      const body = { ...chosen, limit: Number(limit.select.value) };
      const value = sought.input.value;
      const [page, found] = await Promise.all([
        call(pathOf(declared), body),
        value ? call(`${pathOf(declared)}/position`, { ...chosen, value, around: AROUND }) : null,
      ]);
      return () => {
        top.show(page.topks, { found: value });
        say(empty, page.count ? null : `No rows${choices.labels.length ? ' for this choice' : ''} right now. They appear as events arrive.`);
        position.hidden = !found;
        if (found) {
          say(place, found.position
            ? `${value} is number ${digits(found.position)} of ${digits(found.size)}.`
            : `${value} is not ranked here.`);
          neighbours.show(found.position > page.count ? found.topks : [],
            { first: found.position - AROUND, found: value, scale: page.topks });
        }
        showSnippets(declared, body);
      };
    },
  };
}
