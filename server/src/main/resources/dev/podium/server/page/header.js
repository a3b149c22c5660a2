// @ts-check
import { byId, say } from './dom.js';
import { counted, digits, utc } from './words.js';

/** @typedef {import('./api.js').Declared} Declared */

/** Says what the ranking or rollup on show is, and what is amiss with it. @param {Declared | undefined} declared */
export function showHeader(declared) {
  document.title = declared ? `${declared.name} · Podium` : 'Podium';
  if (!declared) return say(byId('counts'), null);
  const { status, description, since, warning, backfill, late } = declared;
  say(byId('place'), `${declared.database}.${declared.table}`);
  say(byId('title'), declared.name);
  say(byId('summary'), description[0]);
  say(byId('details'), [
    ...description.slice(1),
    since && `It counts since ${utc(since)}.`,
    late && `${counted(late, 'event')} came after a close.`,
  ].filter(Boolean).join(' '));
  say(byId('warning'), warning && `It ${warning}.`);
  say(byId('backfill'), backfill && `${progress(backfill)} ${backfill.showsOldRows
    ? 'Until it is complete, these are the rows from before the change.' : 'Its rows are not all here yet.'}`);
  say(byId('erasure'), status?.erasing ? `An erasure is under way: ${counted(status.erasing, 'value')} may still be shown.` : null);
  say(byId('run-warnings'), status && status.warnings.join(' '));
  say(byId('counts'), status && [
    `${counted(status.counted, 'event')} counted`,
    ...(status.skipped ? [`${digits(status.skipped)} skipped`] : []),
    ...(status.rejected ? [`${digits(status.rejected)} rejected`] : []),
  ].join(' · '));
}

/** @param {import('./api.js').Backfill} backfill */
function progress({ share }) {
  if (share === null) return 'It waits for a backfill that the job has not reported.';
  return share < 1 ? `A backfill has read ${Math.floor(share * 100)}% of its past.` : 'A backfill is writing its rows.';
}
