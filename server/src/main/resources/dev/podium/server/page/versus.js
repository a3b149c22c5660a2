// @ts-check
// What a ranking's rows are compared with: the address's `versus`, which names a ranking, and its `versusPeriod`.
import { dropdown } from './fields.js';
import { choose } from './steps.js';

/**
 * @typedef {import('./address.js').Address} Address
 * @typedef {import('./api.js').Declared} Declared
 * @typedef {{asked: import('./api.js').Versus, label: string, other: Declared}} Comparison
 */

/** The `versusPeriod` that stands for the period before the one on show, whichever that is. */
const BEFORE = '-1';

export class VersusField {
  #declared;
  #periods;
  #field = dropdown('Compare with', (key) => {
    const [versus, versusPeriod] = JSON.parse(key);
    choose({ versus, versusPeriod });
  });
  /** @type {Declared[]} */
  #siblings = [];

  /** @param {Declared} declared @param {import('./periods.js').PeriodField | null} periods */
  constructor(declared, periods) {
    this.#declared = declared;
    this.#periods = periods;
    this.element = this.#field.element;
  }

  /** @param {Address} address @param {Declared[]} all */
  show(address, all) {
    const { database, table } = this.#declared;
    this.#siblings = all.filter((other) => other.type === 'TOPK' && other.database === database && other.table === table);
    const options = new Map([
      [null, null],
      ...(this.#periods ? [[null, BEFORE]] : []),
      ...this.#siblings.filter((other) => compares(this.#declared, other)).map(({ name }) => [name, null]),
      chosen(address),
    ].map(([name, period]) => [JSON.stringify([name, period]), label(name, period === BEFORE ? 'The period before' : period) || 'Nothing']));
    this.#field.show(JSON.stringify(chosen(address)), [...options]);
    this.element.hidden = options.size === 1;
  }

  /** @param {Address} address @returns {boolean} */
  isChosen(address) {
    return chosen(address).some(Boolean);
  }

  /** Null if nothing is chosen, or if no period comes before. @param {Address} address @returns {Promise<Comparison | null>} */
  async of(address) {
    const [topk, given] = chosen(address);
    const other = this.#siblings.find(({ name }) => name === topk) ?? this.#declared;
    if (!given) return topk ? { asked: topk, label: topk, other } : null;
    const when = given === BEFORE && this.#periods ? await this.#periods.before(address) : { period: given, name: given };
    return when && { asked: { ...(topk && { topk }), period: when.period }, label: label(topk, when.name), other };
  }
}

/** @param {Address} address @returns {(string | null)[]} a ranking and a period */
const chosen = (address) => [address.one('versus') || null, address.one('versusPeriod') || null];

/** @param {string | null} name @param {string | null} period */
const label = (name, period) => [name, period].filter(Boolean).join(', ');

/** Whether two rankings of a table rank the same things for the same choices. @param {Declared} one @param {Declared} other */
function compares(one, other) {
  /** @param {Declared} declared */
  const fields = ({ entity, dimension, splits }) => JSON.stringify([entity, dimension, splits]);
  return one.name !== other.name && fields(one) === fields(other);
}
