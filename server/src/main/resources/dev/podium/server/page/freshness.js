// @ts-check
// Says how fresh the answer on show is. It goes by a clock of its own, so that rows grow old also while no read succeeds.
import { byId, say } from './dom.js';
import { statesOf } from './problems.js';
import { duration, utc } from './words.js';

/**
 * @typedef {object} Reading
 * @property {import('./api.js').Declared} declared
 * @property {import('./api.js').Answer} answer
 * @property {string} now the server's time, just before the answer
 * @property {number} askedAt the browser's, in epoch milliseconds
 */

/** An answer that has not been renewed for so long is not called complete. */
const PATIENCE_MILLIS = 5000;

/** @type {Reading | null} */
let reading = null;

/** @param {Reading} latest */
export function showFreshness(latest) {
  reading = latest;
  tick();
}

/** While there is no answer to speak of. @param {string | null} text */
export function withdrawFreshness(text) {
  reading = null;
  show('stale', text);
}

function tick() {
  if (!reading) return;
  const { declared: { status, backfill }, answer: { asOf, problems }, now, askedAt } = reading;
  const held = Date.now() - askedAt;
  const state = statesOf(problems).join(', ');
  if (held > PATIENCE_MILLIS) {
    show('stale', `Not updating: read ${duration(Math.round(held / 1000))} ago`);
  } else if (backfill) {
    show('stale', asOf === null ? 'Backfilling' : `Backfilling: old rows as of ${utc(asOf)}`);
  } else if (asOf === null) {
    show('stale', 'Waiting for the job to report');
  } else if (status?.wallClock) {
    const seconds = Math.max(0, Math.round((Date.parse(now) + held - Date.parse(asOf)) / 1000));
    show(state ? 'stale' : 'fresh', `${state ? `${state}:` : 'Complete'} as of ${duration(seconds)} ago`);
  } else if (state) {
    show('stale', `${state}: as of ${utc(asOf)}`);
  } else {
    show('', `${status?.readsFiles ? 'Ranked as of' : 'Event time'} ${utc(asOf)}`);
  }
}

/** @param {'fresh' | 'stale' | ''} state @param {string | null} text */
function show(state, text) {
  byId('freshness').className = state;
  say(byId('freshness'), text);
}

setInterval(tick, 1000);
document.addEventListener('visibilitychange', tick);
