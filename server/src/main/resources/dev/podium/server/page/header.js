// @ts-check
import { byId, digits, say } from './dom.js';

/** Three times the interval at which a job renews asOf by default. */
const STALE_SECONDS = 90;

/** Says what the ranking or rollup on show is, and how fresh. @param {import('./api.js').Declared} declared @param {string} now */
export function showHeader(declared, now) {
  const { asOf, status, description, since, warning } = declared;
  document.title = `${declared.name} · Podium`;
  say(byId('place'), `${declared.database}.${declared.table}`);
  say(byId('title'), declared.name);
  say(byId('summary'), description[0]);
  say(byId('details'), [...description.slice(1), ...(since ? [`It counts since ${since}.`] : [])].join(' '));
  say(byId('warning'), warning && `It ${warning}.`);
  say(byId('counts'), status && [
    `${digits(status.counted)} events counted`,
    ...(status.skipped ? [`${digits(status.skipped)} skipped`] : []),
    ...(status.rejected ? [`${digits(status.rejected)} rejected`] : []),
  ].join(' · '));

  if (asOf === null) {
    showFreshness('stale', 'Waiting for the job to report');
  } else if (!status?.wallClock) {
    showFreshness('', `Event time ${asOf.slice(0, 19).replace('T', ' ')} UTC`);
  } else {
    const seconds = Math.max(0, Math.round((Date.parse(now) - Date.parse(asOf)) / 1000));
    const stale = seconds > STALE_SECONDS;
    showFreshness(stale ? 'stale' : 'fresh', `${stale ? 'Behind: complete' : 'Complete'} as of ${age(seconds)} ago`);
  }
}

/** @param {'fresh' | 'stale' | ''} state @param {string | null} text */
export function showFreshness(state, text) {
  byId('freshness').className = state;
  say(byId('freshness'), text);
}

/** @param {number} seconds */
function age(seconds) {
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}
