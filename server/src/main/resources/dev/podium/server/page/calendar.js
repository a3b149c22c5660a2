// @ts-check

/** @typedef {import('./api.js').Interval} Interval */

const DAY = 86_400_000;

/** Summer time aside, and with the longest month. @type {Record<Interval, number>} */
export const MILLIS = { second: 1000, minute: 60_000, hour: 3_600_000, day: DAY, week: 7 * DAY, month: 31 * DAY };

/** How much of an ISO time tells two intervals apart. @type {Record<Interval, number>} */
const LETTERS = { second: 19, minute: 16, hour: 16, day: 10, week: 10, month: 7 };

/** Cuts time as a rollup does, in the zone of its buckets and not the browser's. Instants are epoch milliseconds. */
export class Calendar {
  #offsets;
  #startsAt;

  /**
   * @param {string} zone a browser knows Java's `Z` as `UTC`, and its `GMT+09:00` as `+09:00`
   * @param {import('./api.js').StartsAt | null} [startsAt]
   */
  constructor(zone, startsAt) {
    this.#startsAt = startsAt ?? { days: 0, minutes: 0 };
    this.zone = zone.replace(/^(UTC|GMT|UT)(?=[+-])/, '').replace(/^(Z|UT)$/, 'UTC');
    this.#offsets = new Intl.DateTimeFormat('en', { timeZone: this.zone, timeZoneName: 'longOffset' });
  }

  /** Of the interval that holds an instant, or of one so many later. @param {number} instant @param {Interval} interval */
  start(instant, interval, later = 0) {
    const local = new Date(instant + this.#offset(instant));
    if (MILLIS[interval] < DAY) return instant - (local.getTime() % MILLIS[interval]) + later * MILLIS[interval];
    const today = local.setUTCHours(0, 0, 0, 0);
    const date = new Date([today + DAY, today].find((day) => this.#dayStart(day) <= instant) ?? today - DAY);
    const { days } = this.#startsAt;
    if (interval === 'month') date.setUTCMonth(date.getUTCMonth() + later - (date.getUTCDate() > days ? 0 : 1), 1 + days);
    else if (interval === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 13 - days) % 7) + 7 * later);
    else date.setUTCDate(date.getUTCDate() + later);
    return this.#dayStart(date.getTime());
  }

  /** As in `2026-03-01T04:00`, and with its offset if the clocks repeat that time. @param {number} instant @param {Interval} interval */
  iso(instant, interval) {
    const offset = this.#offset(instant);
    const local = new Date(instant + offset).toISOString().slice(0, LETTERS[interval]);
    if (MILLIS[interval] >= DAY || this.#passings(instant + offset).length < 2) return local;
    return `${local}${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
  }

  /** @param {number} instant @param {Interval} interval */
  text(instant, interval) {
    return this.iso(instant, interval).replace('T', ' ').replace(/[+-]\d\d:\d\d$/, ' UTC$&');
  }

  /**
   * A date is the start of that day. A time that the clocks repeat is its first passing, unless it has an offset.
   * @param {string} iso in which an address may have made a space of `+` @returns {number} NaN if it is no date or time
   */
  parse(iso) {
    const [, date, time, offset] = /^(\d{4}-\d\d-\d\d)(?:(T[\d:.]+)(Z|[ +-]\d\d:\d\d)?)?$/.exec(iso) ?? [];
    const local = Date.parse(`${date}${time ?? 'T00:00'}Z`);
    if (!(local >= 0) || !new Date(local).toISOString().startsWith(date)) return NaN;
    if (offset) return Date.parse(`${date}${time}${offset.replace(' ', '+')}`);
    return time ? this.#instant(local) : this.#dayStart(local);
  }

  /** @param {number} date its midnight, as if the zone were UTC */
  #dayStart(date) {
    return this.#instant(date + this.#startsAt.minutes * MILLIS.minute);
  }

  /** A time that the clocks repeat is its first passing, and one that they skip is the moment when they do. @param {number} local */
  #instant(local) {
    const [first] = this.#passings(local);
    if (first !== undefined) return first;
    let instant = Math.floor(local / MILLIS.minute) * MILLIS.minute - this.#offset(local - DAY);
    while (this.#offset(instant - MILLIS.minute) > this.#offset(local - DAY)) instant -= MILLIS.minute;
    return instant;
  }

  /** When the clocks show a time: once, twice or never. @param {number} local @returns {number[]} */
  #passings(local) {
    return [...new Set([-DAY, DAY].map((shift) => local - this.#offset(local + shift)))]
      .filter((instant) => instant + this.#offset(instant) === local);
  }

  /** @param {number} instant */
  #offset(instant) {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(this.#offsets.format(instant)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * MILLIS.hour + Number(minutes) * MILLIS.minute);
  }
}
