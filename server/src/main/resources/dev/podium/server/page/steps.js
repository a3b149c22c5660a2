// @ts-check
// Moves through the browser's history, so that Back undoes one thing that a person did.
import { Address } from './address.js';

/**
 * What a step remembers beside its address.
 * @typedef {object} Step
 * @property {string | null} [stay] names one stay in a text field. All that is typed during it makes one step
 * @property {string[]} [picked] the splits whose values the page picked, and may pick again
 */

/** @returns {Step} */
const step = () => history.state ?? {};

/** @returns {string[]} */
export const pickedSplits = () => step().picked ?? [];

/** Takes a step, or goes on with the present one if that is of the same stay. @param {Address} address @param {Step} [next] */
export function go(address, { stay = null, picked = pickedSplits() } = {}) {
  if (address.equals(new Address())) return history.replaceState({ ...step(), picked }, '');
  history[stay !== null && stay === step().stay ? 'replaceState' : 'pushState']({ stay, picked }, '', String(address));
  dispatchEvent(new Event('hashchange'));
}

/** Adds what the page has chosen to the present step. @param {Address} address */
export function amend(address) {
  if (address.equals(new Address())) return;
  const { where } = new Address();
  const picked = [...pickedSplits(), ...[...address.where.keys()].filter((field) => !where.has(field))];
  history.replaceState({ ...step(), picked }, '', String(address));
  dispatchEvent(new Event('hashchange'));
}

/** @param {Record<string, string | string[] | null>} changes @param {string} [stay] */
export const choose = (changes, stay) => go(new Address().with(changes), { stay });
