// @ts-check
// Says what is wrong with an answer.
import { byId, html } from './dom.js';
import { patch } from './patch.js';

/** @typedef {import('./api.js').Problem} Problem */

/** What a problem of each kind makes an answer. A later server may know more kinds. @type {Record<string, string>} */
const STATES = { stale: 'Stale', filling: 'Filling', gap: 'Incomplete', uncounted: 'Incomplete' };

/** @param {Problem[]} problems @returns {string[]} */
export const statesOf = (problems) => [...new Set(problems.map(({ kind }) => STATES[kind] ?? kind))];

/** A word for each state, to stand beside a name or a figure. @param {Problem[]} problems @returns {HTMLElement[]} */
export const marks = (problems) => statesOf(problems).map((state) => html('span', { class: 'mark' }, state));

/** Those of several answers, each once. @param {Problem[][]} lists @returns {Problem[]} */
export const merged = (...lists) => [...new Map(lists.flat().map((problem) => [problem.message, problem])).values()];

/** What to say in place of "there is none", which only an answer without problems proves. @param {Problem[]} problems @returns {string | null} */
export function doubt(problems) {
  if (problems.some(({ kind }) => kind === 'filling')) return 'It is still being filled.';
  return problems.length ? 'It may lack events, for the reason above.' : null;
}

/** Each with its cause and the way out. @param {Problem[]} problems */
export const showProblems = (problems) =>
  patch(byId('problems'), problems.map((problem) => html('p', { class: 'notice' }, ...marks([problem]), ' ', problem.message)));
