// @ts-check
import { digits, html, say } from './dom.js';

/** @typedef {{value: string, metric: number | string, properties?: Record<string, string>}} Row */

/** Rows as bars. A value keeps its element from one answer to the next, so that it slides to its new place. */
export class Bars {
  /** @type {Map<string, HTMLLIElement>} */
  #items = new Map();

  /** @param {string} name */
  constructor(name) {
    this.element = html('ol', { class: 'bars', 'aria-label': name });
  }

  /** @param {Row[]} rows @param {{first?: number, found?: string, scale?: Row[]}} [options] */
  show(rows, { first = 1, found, scale = [] } = {}) {
    const longest = Math.max(...[...rows, ...scale].map((row) => Math.abs(Number(row.metric))));
    const earlier = this.#items;
    this.#items = new Map(rows.map(({ value }) => [value, earlier.get(value) ?? blank()]));
    const items = [...this.#items.values()];
    if (items.length !== earlier.size || items.some((item, at) => this.element.children[at] !== item)) {
      // The document keeps the order for screen readers. Measuring restores the old places as the start of the slide.
      this.element.replaceChildren(...items);
      this.element.getBoundingClientRect();
    }
    this.element.style.setProperty('--rows', String(rows.length));
    rows.forEach((row, at) => {
      const item = items[at];
      item.style.setProperty('--at', String(at));
      item.style.setProperty('--share', String(Math.abs(Number(row.metric)) / longest || 0));
      item.classList.toggle('first', first + at === 1);
      item.classList.toggle('negative', Number(row.metric) < 0);
      item.classList.toggle('found', row.value === found);
      write(item, first + at, row);
    });
  }
}

const blank = () =>
  html('li', {},
    html('span', { class: 'place' }),
    html('span', { class: 'value' }, html('bdi'), html('small')),
    html('span', { class: 'bar' }),
    html('span', { class: 'metric' }));

/** @param {HTMLLIElement} item @param {number} place @param {Row} row */
function write(item, place, { value, metric, properties = {} }) {
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement} */ (item.querySelector(selector));
  say(part('.place'), String(place));
  say(part('bdi'), value || '(none)');
  say(part('small'), Object.values(properties).join(' · '));
  say(part('.metric'), digits(metric));
  item.title = [`${value}: ${digits(metric)}`, ...Object.entries(properties).map((pair) => pair.join(': '))].join('\n');
}
