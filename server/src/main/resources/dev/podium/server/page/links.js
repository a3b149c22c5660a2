// @ts-check
// The list of rankings and rollups.
import { Address } from './address.js';
import { Failure, samples } from './api.js';
import { byId, html } from './dom.js';
import { patch } from './patch.js';
import { marks } from './problems.js';

/** @typedef {import('./api.js').Declared} Declared */

/** @param {Declared[]} items @param {Declared | undefined} current */
export function showLinks(items, current) {
  const nav = byId('declared');
  const before = nav.querySelector('[aria-current]');
  patch(nav, items.flatMap((item, at) => {
    const href = String(Address.of(item));
    const reasons = item.problems.map(({ message }) => message).join('\n');
    const link = html('a', { href, 'data-key': href, 'aria-current': item === current && 'page', title: reasons || false },
      html('strong', {}, item.name), ...marks(item.problems), html('small', {}, item.description[0]));
    return at && heading(items[at - 1]) === heading(item) ? [link] : [html('h2', {}, heading(item)), link];
  }));
  const link = nav.querySelector('[aria-current]');
  // On a phone the links are one row that scrolls.
  if (link instanceof HTMLElement && link !== before) nav.scrollLeft = link.offsetLeft - (nav.clientWidth - link.clientWidth) / 2;
}

/** @param {Declared} item */
const heading = ({ type, database, table }) => `${type === 'TOPK' ? 'Rankings' : 'Rollups'} of ${database}.${table}`;

/** A global ranking needs no choice, so it makes the better first sight. @param {Declared[]} items at least one */
export async function firstWithRows(items) {
  /** @param {Declared} item */
  const choices = (item) => (item.type === 'ROLLUP' ? 4 : 0) + (item.entity === null ? 0 : 2) + Math.sign(item.splits.length);
  const candidates = items.toSorted((one, other) => choices(one) - choices(other));
  for (const item of candidates) {
    if (await hasRows(item)) return item;
  }
  return candidates[0];
}

/** One that has no present period, or is not ready, refuses the read. @param {Declared} item @returns {Promise<boolean>} */
async function hasRows(item) {
  try {
    return (await samples(item, 1)).length > 0;
  } catch (failure) {
    if (item.periods && failure instanceof Failure && [400, 503].includes(failure.status)) return false;
    throw failure;
  }
}
