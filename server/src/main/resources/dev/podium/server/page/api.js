// @ts-check
// The HTTP API, as openapi.json describes it. Metrics and sums are text here, so that no digit is lost.

/**
 * @typedef {'second' | 'minute' | 'hour' | 'day' | 'week' | 'month'} Interval
 * @typedef {{interval: Interval, count: number, from: string, to: string}} RecentRange
 * @typedef {{wallClock: boolean, readsFiles: boolean, lag: number | null, counted: number, skipped: number, rejected: number,
 *   warnings: string[], erasing: number}} RunStatus
 * @typedef {{kind: 'stale' | 'filling' | 'gap' | 'uncounted', message: string}} Problem
 * @typedef {{asOf: string | null, problems: Problem[]}} Answer
 * @typedef {{share: number | null, showsOldRows: boolean}} Backfill
 * @typedef {{type: string, order: 'ASC' | 'DESC', halfLifeMillis: number | null, keep: number | null,
 *   tieBreak: string | null}} Metric
 * @typedef {{days: number, minutes: number}} StartsAt after Monday or the first of the month, and after midnight
 * @typedef {{name: string, from: string, to: string, final: boolean}} Period
 * @typedef {string | {topk?: string, period: string}} Versus
 * @typedef {{type: 'TOPK' | 'ROLLUP', database: string, table: string, name: string, entity: string | null,
 *   dimension: string | null, splits: string[], description: string[], since: string | null, asOf: string | null,
 *   warning: string | null, status: RunStatus | null, timezone: string | null, startsAt: StartsAt | null, ranges: RecentRange[],
 *   metric: Metric | null, backfill: Backfill | null, problems: Problem[], periods: boolean, late: number | null}} Declared
 * @typedef {{entity: string | null, splits: Record<string, string>}} Sample
 * @typedef {{place: number, value: string, metric: string, tieBreak?: string, properties: Record<string, string>,
 *   versus?: {position: number, metric: string} | null}} Row
 * @typedef {Answer & {topks: Row[], offset: string | null, period?: Period}} Topks
 * @typedef {Answer & {position: number | null, size: number, percentile: number | null, beyond?: number, topks: Row[]}} Position
 * @typedef {{sum: string, count: number}} Totals
 * @typedef {Totals & {start: string | null, dimensionValues: Record<string, string>, adjustments?: Totals}} RollupRow
 * @typedef {Answer & {rows: RollupRow[], total: Totals, sealed: Totals, open: Totals, watermark: string | null,
 *   adjustments?: Totals, final: boolean}} Sums
 * @typedef {{entity?: string, dimensionValues?: Record<string, string>, limit?: number | string, among?: string[],
 *   period?: string, versus?: Versus, value?: string, around?: number, from?: string, to?: string, groupBy?: string[],
 *   interval?: string}} Body
 */

/** The greatest `limit` of a read. */
export const MOST_ROWS = 10_000;
const TOKEN = 'podium-read-token';
const TIMEOUT_MILLIS = 10_000;

export class Failure extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = () => sessionStorage.getItem(TOKEN);

/** @param {string} value */
export const keepToken = (value) => sessionStorage.setItem(TOKEN, value);

/** @param {Declared} declared */
export function pathOf({ type, database, table, name }) {
  const parts = ['databases', database, 'tables', table, type === 'TOPK' ? 'topks' : 'rollups', name];
  return `aggregations/v1/${parts.map(encodeURIComponent).join('/')}`;
}

/** @param {string} key @param {unknown} value @param {{source?: string}} [context] */
const keepDigits = (key, value, context) =>
  ['sum', 'metric', 'tieBreak'].includes(key) && typeof value === 'number'
    ? context?.source ?? value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21 })
    : value;

/** @param {string} path @param {Body} [body] @returns {Promise<any>} */
async function call(path, body) {
  let response;
  let answer;
  try {
    response = await fetch(path, {
      method: body ? 'POST' : 'GET',
      headers: { 'Content-Type': 'application/json', ...(token() && { Authorization: `Bearer ${token()}` }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    });
    answer = JSON.parse(await response.text(), keepDigits);
  } catch {
    throw new Failure(0, 'the server does not answer');
  }
  if (!response.ok) throw new Failure(response.status, answer.message);
  return answer;
}

/** @returns {Promise<{now: string, items: Declared[]}>} */
export const declarations = () => call('aggregations/v1/declarations');

/** @param {Declared} declared @param {Body} body @returns {Promise<Topks>} */
export const topks = (declared, body) => call(pathOf(declared), body);

/** @param {Declared} declared @param {Body} body @returns {Promise<Position>} */
export const position = (declared, body) => call(`${pathOf(declared)}/position`, body);

/** @param {Declared} declared @param {Body} body @returns {Promise<Sums>} */
export const sums = (declared, body) => call(pathOf(declared), body);

/** Newest first. @param {Declared} declared @param {number} limit @returns {Promise<Period[]>} */
export const periods = async (declared, limit) => (await call(`${pathOf(declared)}/periods?limit=${limit}`)).items;

/**
 * @param {Declared} declared @param {number} limit
 * @param {{entity?: string | null, period?: string | null}} [of] @returns {Promise<Sample[]>}
 */
export async function samples(declared, limit, { entity = null, period = null } = {}) {
  const query = new URLSearchParams({
    limit: String(limit), ...(entity !== null && { entity }), ...(declared.periods && { period: period ?? 'now' }),
  });
  return (await call(`${pathOf(declared)}/samples?${query}`)).items;
}
