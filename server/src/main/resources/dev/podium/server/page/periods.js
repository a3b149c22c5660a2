// @ts-check
import { Address } from './address.js';
import { MOST_ROWS, periods, topks } from './api.js';
import { html, named } from './dom.js';
import { dropdown } from './fields.js';
import { choose } from './steps.js';
import { instant, utc } from './words.js';

/** @typedef {import('./api.js').Period} Period */

/** The option that makes the list ten times as long. */
const OLDER = '…';

/** Chooses the address's `period`. Without one, a view moves on to each new period. */
export class PeriodField {
  #declared;
  #field = dropdown('Period', (period) => (period === OLDER ? this.#lengthen() : choose({ period: period || null })));
  /** Newest first. @type {Period[]} */
  #listed = [];
  #limit = 100;

  /** @param {import('./api.js').Declared} declared */
  constructor(declared) {
    this.#declared = declared;
    this.element = this.#field.element;
  }

  /** @param {Address} address */
  show(address) {
    this.#field.show(address.one('period') ?? '', [
      ['', 'The present one'],
      ['now-1', 'The one before'],
      ...this.#listed.map(({ name, final }) => [name, final ? `${name} · final` : name]),
      ...(this.#isCut() && this.#limit < MOST_ROWS ? [[OLDER, 'Older…']] : []),
    ]);
  }

  /** Renews the list. Between seasons there is no present one, so it chooses the last. @param {Address} address @param {string | null} now on the job's clock */
  async complete(address, now) {
    await this.#renew();
    const [newest] = this.#listed;
    const between = newest && now !== null && Date.parse(newest.to) <= Date.parse(now);
    return between && address.one('period') === null ? address.with({ period: newest.name }) : address;
  }

  /**
   * The period before the address's: what a read calls it, and what a person does. Null if there is none.
   * @param {Address} address @returns {Promise<{period: string, name: string} | null>}
   */
  async before(address) {
    const chosen = address.one('period') ?? 'now';
    const own = (chosen === 'now' ? this.#listed[0] : this.#listed.find(({ name }) => name === chosen))
      ?? (await topks(this.#declared, { period: chosen, limit: 1 })).period;
    if (!own) return null;
    const listed = this.#listed.find(({ to }) => Date.parse(to) <= Date.parse(own.from));
    if (!listed && !this.#isCut()) return null;
    const relative = /^now(?:-(\d+))?$/.exec(chosen);
    const period = relative ? `now-${Number(relative[1] ?? 0) + 1}` : listed?.name ?? instant(Date.parse(own.from) - 1);
    return { period, name: listed?.name ?? 'the period before' };
  }

  #isCut() {
    return this.#listed.length >= this.#limit;
  }

  async #renew() {
    this.#listed = await periods(this.#declared, this.#limit);
    this.show(new Address());
  }

  async #lengthen() {
    this.#limit *= 10;
    this.show(new Address());
    // The next read asks again, and reports an outage.
    await this.#renew().catch(() => {});
  }
}

/** Says which period the rows are of, and whether they can still change. @param {Period} period */
export const periodLine = ({ name, from, to, final }) =>
  html('p', { class: 'period', 'data-key': 'period' },
    html('strong', {}, named(name)),
    html('span', { class: `mark ${final ? 'final' : 'open'}` }, final ? 'Final' : 'Not final'),
    html('small', {}, `From ${utc(from)} to ${utc(to)}. ${final ? 'No event changes it any more.' : 'Events may still change it.'}`));
