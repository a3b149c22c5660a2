// @ts-check
// Reads once a second while the page is visible. The address after # names what is on show.
import { Failure, call, keepToken, samples, token } from './api.js';
import { byId, html, say } from './dom.js';
import { showFreshness, showHeader } from './header.js';
import { rankingView } from './ranking.js';
import { rollupView } from './rollup.js';

/** @typedef {import('./api.js').Declared} Declared */

const PERIOD_MILLIS = 1000;
const TYPING_MILLIS = 120;

/** @type {{shape: string, view: import('./api.js').View} | null} */
let shown = null;
let listed = '';
let turn = 0;
let timer = 0;

/** @param {Declared} declared */
const anchor = ({ type, database, table, name }) =>
  `#${[type.toLowerCase(), database, table, name].map(encodeURIComponent).join('/')}`;

/** Reads again after a delay, and drops the answer that is on its way. @param {number} millis */
function readIn(millis) {
  const mine = ++turn;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    if (document.hidden) return;
    try {
      await read(() => mine === turn);
    } catch (failure) {
      if (mine !== turn) return;
      if (failure instanceof Failure && failure.status === 401) return askForToken();
      say(byId('error'), `Cannot read: ${/** @type {Error} */ (failure).message}. Trying again.`);
      showFreshness('stale', 'Not updating');
    }
    if (mine === turn) readIn(PERIOD_MILLIS);
  }, millis);
}

/** @param {() => boolean} wanted whether nothing has overtaken this read */
async function read(wanted) {
  /** @type {{now: string, items: Declared[]}} */
  const { now, items } = await call('aggregations/v1/declarations');
  const declared = items.find((item) => anchor(item) === location.hash) ?? (await firstWithRows(items));
  if (!wanted()) return;
  byId('login').hidden = true;
  byId('nothing').hidden = Boolean(declared);
  byId('view').hidden = !declared;
  if (declared && anchor(declared) !== location.hash) history.replaceState(null, '', anchor(declared));
  list(items);
  if (declared) {
    const shape = JSON.stringify([anchor(declared), declared.description]);
    if (shown?.shape !== shape) {
      const open = declared.type === 'TOPK' ? rankingView : rollupView;
      shown = { shape, view: open(declared, () => readIn(TYPING_MILLIS)) };
      showHeader(declared, now);
    }
    const draw = await shown.view.refresh(declared);
    if (!wanted()) return;
    showHeader(declared, now);
    draw();
  } else {
    showFreshness('', null);
  }
  say(byId('error'), null);
}

/** A global ranking needs no choice, so it makes the better first sight. @param {Declared[]} items */
async function firstWithRows(items) {
  /** @param {Declared} item */
  const choices = (item) => (item.type === 'ROLLUP' ? 4 : 0) + (item.entity === null ? 0 : 2) + Math.sign(item.splits.length);
  const candidates = items.toSorted((one, other) => choices(one) - choices(other));
  for (const item of candidates) {
    if ((await samples(item)).length) return item;
  }
  return candidates.at(0);
}

/** Rebuilds the links only when they change, so that the keyboard's focus stays where it is. @param {Declared[]} items */
function list(items) {
  const nav = byId('declared');
  const links = JSON.stringify(items.map((item) => [anchor(item), item.description[0]]));
  if (links !== listed) {
    listed = links;
    nav.replaceChildren(...items.flatMap((item, at) => {
      const link = html('a', { href: anchor(item) }, html('strong', {}, item.name), html('small', {}, item.description[0]));
      return at && heading(items[at - 1]) === heading(item) ? [link] : [html('h2', {}, heading(item)), link];
    }));
  }
  for (const link of nav.querySelectorAll('a')) {
    const current = link.hash === location.hash;
    // On a phone the links are one row that scrolls.
    if (current && !link.ariaCurrent) nav.scrollLeft = link.offsetLeft - (nav.clientWidth - link.clientWidth) / 2;
    link.ariaCurrent = current ? 'page' : null;
  }
}

/** @param {Declared} item */
const heading = ({ type, database, table }) => `${type === 'TOPK' ? 'Rankings' : 'Rollups'} of ${database}.${table}`;

function askForToken() {
  say(byId('error'), token() && 'The server refused this token.');
  list([]);
  showFreshness('', null);
  byId('view').hidden = byId('nothing').hidden = true;
  byId('login').hidden = false;
  byId('token').focus();
}

byId('login').addEventListener('submit', (event) => {
  event.preventDefault();
  keepToken(/** @type {HTMLInputElement} */ (byId('token')).value.trim());
  readIn(0);
});
addEventListener('hashchange', () => readIn(0));
document.addEventListener('visibilitychange', () => readIn(0));
readIn(0);
