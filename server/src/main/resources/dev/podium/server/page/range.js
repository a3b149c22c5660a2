// @ts-check
import { Failure } from './api.js';
import { MILLIS } from './calendar.js';
import { dropdown, inputField } from './fields.js';
import { choose } from './steps.js';
import { counted } from './words.js';

/**
 * @typedef {import('./api.js').RecentRange} RecentRange
 * @typedef {import('./address.js').Address} Address
 * @typedef {{from: number, to: number, interval: import('./api.js').Interval | null, widened: boolean}} Range
 */

const CUSTOM = 'custom';
const WHOLE = 'none';
/** Between fixed bounds, the interval is by default the shortest that gives no more columns than this. */
const COLUMNS = 120;

/** Chooses a rollup's time: `last`, a recent range that moves on, or else `from` and `to`; and the `interval`. */
export class RangeFields {
  #calendar;
  #grain;
  /** How finely a bound is written. @type {import('./api.js').Interval} */
  #precision;
  #last = dropdown('Range', (last) => (last === CUSTOM ? this.#fix() : choose({ last, from: null, to: null })));
  #from;
  #to;
  /** The bounds on show, with the offset that a field has no room for. */
  #shown = { from: '', to: '' };
  #interval = dropdown('Interval', (interval) => choose({ interval }));

  /** @param {import('./calendar.js').Calendar} calendar @param {import('./api.js').Interval} grain */
  constructor(calendar, grain) {
    this.#calendar = calendar;
    this.#grain = grain;
    const dates = MILLIS[grain] >= MILLIS.day;
    this.#precision = dates ? 'day' : grain;
    const attributes = {
      type: dates ? 'date' : 'datetime-local', required: '', step: grain === 'second' && 1,
      min: `1970-01-02${dates ? '' : 'T00:00'}`, max: `9999-01-01${dates ? '' : 'T00:00'}`,
    };
    this.#from = inputField('From', attributes, (_, stay) => this.#fix(stay));
    this.#to = inputField('To (excluded)', attributes, (_, stay) => this.#fix(stay));
    this.elements = [this.#last, this.#from, this.#to, this.#interval].map((field) => field.element);
  }

  /** @param {Address} address @param {RecentRange[]} ranges */
  show(address, ranges) {
    const offered = this.#offered(ranges);
    const recent = this.#recent(address, ranges) ?? ranges[0];
    this.#last.show(isFixed(address) ? CUSTOM : key(recent), [...offered.map((range) => [key(range), this.#label(range)]), [CUSTOM, 'From and to']]);
    this.#shown = { from: this.#written(address, recent, 'from'), to: this.#written(address, recent, 'to') };
    this.#from.show(withoutOffset(this.#shown.from));
    this.#to.show(withoutOffset(this.#shown.to));
    this.#interval.show(this.#resolve(address, recent, ranges).interval,
      [...ranges.map(({ interval }) => [interval, `Each ${interval}`]), [WHOLE, 'The whole range']]);
  }

  /** @param {Address} address @param {RecentRange[]} ranges @returns {Range} */
  of(address, ranges) {
    const recent = this.#recent(address, ranges);
    if (!recent) throw new Failure(400, `the address has last=${address.one('last')}, and the choices are ${ranges.map(key).join(', ')}`);
    const { from, to, interval, widened } = this.#resolve(address, recent, ranges);
    if (Number.isNaN(to - from)) throw new Failure(400, 'the address has a from or to that is no time such as 2026-03-01 or 2026-03-01T04:00');
    return { from, to, widened, interval: interval === WHOLE ? null : /** @type {import('./api.js').Interval} */ (interval) };
  }

  /** @param {Range} range */
  describe({ from, to, widened }) {
    const midnights = [from, to].every((bound) => this.#calendar.iso(bound, 'minute').endsWith('T00:00'));
    const [first, end] = [from, to].map((bound) => this.#calendar.text(bound, this.#precision === 'day' && !midnights ? 'minute' : this.#precision));
    return `From ${first} up to, but not including, ${end} (${this.#calendar.zone})${
      widened ? `: the nearest edges of whole ${this.#grain}s` : ''}.`;
  }

  /** NaN if the address has it wrong. @param {Address} address @param {RecentRange} recent @param {'from' | 'to'} name */
  #bound(address, recent, name) {
    const given = address.one(name);
    return given === null ? Date.parse(recent[name]) : this.#calendar.parse(given);
  }

  /** As finely as its field takes it. @param {Address} address @param {RecentRange} recent @param {'from' | 'to'} name */
  #written(address, recent, name) {
    const instant = this.#bound(address, recent, name);
    return Number.isNaN(instant) ? '' : this.#calendar.iso(instant, this.#precision);
  }

  /** @param {string} [stay] */
  #fix(stay) {
    /** @param {string} typed @param {string} shown */
    const exact = (typed, shown) => (typed === withoutOffset(shown) ? shown : typed);
    choose({ last: null, from: exact(this.#from.input.value, this.#shown.from), to: exact(this.#to.input.value, this.#shown.to) }, stay);
  }

  /** Bounds widen to the edges of their buckets. @param {Address} address @param {RecentRange} recent @param {RecentRange[]} ranges */
  #resolve(address, recent, ranges) {
    const [first, end] = [this.#bound(address, recent, 'from'), this.#bound(address, recent, 'to')];
    const [from, to] = Number.isNaN(end - first) ? [NaN, NaN]
      : [this.#calendar.start(first, this.#grain), this.#calendar.start(end - 1, this.#grain, 1)];
    const fitting = ranges.find(({ interval }) => to - from <= COLUMNS * MILLIS[interval]) ?? ranges[ranges.length - 1];
    return { from, to, widened: from !== first || to !== end, interval: address.one('interval') ?? (isFixed(address) ? fitting : recent).interval };
  }

  /** @param {Address} address @param {RecentRange[]} ranges */
  #recent(address, ranges) {
    const offered = this.#offered(ranges);
    const named = ranges.find((range) => key(range) === (address.one('last') ?? key(ranges[0])));
    return named && !offered.includes(named) ? offered.find((range) => this.#isCut(range)) : named;
  }

  /** All the ranges that retention cuts short are one. @param {RecentRange[]} ranges */
  #offered(ranges) {
    const cut = ranges.find((range) => this.#isCut(range));
    return ranges.filter((range) => range === cut || !this.#isCut(range));
  }

  /** @param {RecentRange} range */
  #isCut({ from, interval }) {
    return this.#calendar.start(Date.parse(from), interval) !== Date.parse(from);
  }

  /** @param {RecentRange} range */
  #label(range) {
    if (this.#isCut(range)) return 'As far as it is kept';
    return range.count === 1 ? `This ${range.interval}` : `Last ${counted(range.count, range.interval)}`;
  }
}

/** @param {RecentRange} range */
const key = ({ interval }) => `${interval}s`;

/** @param {string} iso */
const withoutOffset = (iso) => iso.replace(/[+-]\d\d:\d\d$/, '');

/** @param {Address} address */
const isFixed = (address) => address.one('from') !== null || address.one('to') !== null;
