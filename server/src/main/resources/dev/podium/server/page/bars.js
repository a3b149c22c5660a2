// @ts-check
import { html } from './dom.js';

/**
 * @typedef {object} Bar
 * @property {string} key
 * @property {number} place
 * @property {import('./dom.js').Child[]} name
 * @property {import('./dom.js').Child[]} notes
 * @property {number} size
 * @property {HTMLElement} figure
 * @property {HTMLElement | false} [movement]
 * @property {string} [style] a class
 */

const SLIDE = { duration: 600, easing: 'ease' };
/** Bars that grow smoothly lay their list out at every frame, which a longer one cannot afford. */
const SMOOTH_ROWS = 100;

/**
 * Rows as bars, which grow either way from 0.
 * @param {string} label @param {Bar[]} rows @param {Bar[]} [scale] all the rows that share the scale
 */
export function bars(label, rows, scale = rows) {
  const least = Math.min(0, ...scale.map((row) => row.size));
  const span = Math.max(0, ...scale.map((row) => row.size)) - least || 1;
  return html('ol', { class: rows.length > SMOOTH_ROWS ? 'bars' : 'bars smooth', 'aria-label': label, 'data-key': label }, ...rows.map((row) =>
    html('li', { 'data-key': row.key, class: row.style || false },
      html('span', { class: 'place' }, String(row.place)),
      row.movement ?? false,
      html('span', { class: 'value' }, html('span', { class: 'name' }, ...row.name), ...row.notes),
      html('span', {
        class: row.size < 0 ? 'bar negative' : 'bar',
        '--from': (Math.min(0, row.size) - least) / span,
        '--share': Math.abs(row.size) / span,
      }),
      row.figure)));
}

/** Lets each bar in sight that a change moves slide to its new place. @param {HTMLElement} area @param {() => void} change */
export function sliding(area, change) {
  const places = () => new Map([...area.querySelectorAll('li')].map((item) => [item, item.offsetTop]));
  const before = places();
  change();
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
  // All is measured before the first animation, since each measure after one would cost a layout.
  const moved = [...places()]
    .map(([item, top]) => ({ item, rise: (before.get(item) ?? top) - top }))
    .filter(({ item, rise }) => rise && inSight(item.getBoundingClientRect()));
  for (const { item, rise } of moved) item.animate({ translate: [`0 ${rise}px`, '0 0'] }, SLIDE);
}

/** @param {DOMRect} box */
const inSight = ({ top, bottom }) => bottom > 0 && top < innerHeight;
