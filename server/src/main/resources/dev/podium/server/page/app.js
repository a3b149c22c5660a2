// @ts-check
// Shows what the address names, and reads it again each second while the page is visible.
import { Address } from './address.js';
import { Failure, declarations, keepToken, token } from './api.js';
import { byId, say } from './dom.js';
import { showFreshness, withdrawFreshness } from './freshness.js';
import { showHeader } from './header.js';
import { firstWithRows, showLinks } from './links.js';
import { showProblems } from './problems.js';
import { rankingView } from './ranking.js';
import { rollupView } from './rollup.js';
import { showSnippets } from './snippets.js';
import { amend } from './steps.js';
import { sentence } from './words.js';

/**
 * @typedef {import('./api.js').Declared} Declared
 * @typedef {object} View
 * @property {HTMLElement[]} controls
 * @property {(address: Address, declared: Declared, all: Declared[]) => void} show sets the controls
 * @property {(address: Address, now: string) => Promise<Address>} complete adds what must be chosen and is not
 * @property {(address: Address) => Promise<import('./snippets.js').Read & {draw: () => void}>} read
 *   draws nothing itself, so that an overtaken answer can be dropped
 */

const PERIOD_MILLIS = 1000;
const TYPING_MILLIS = 120;
/** After a large read the page rests this many times as long as that took. */
const REST = 3;

/** What the server listed last. With it the controls follow the address while Redis is down. @type {Declared[] | null} */
let known = null;
/** @type {{place: string, shape: string, view: View} | null} */
let shown = null;
let turn = 0;
let timer = 0;

/** Reads again after a delay, and drops the answer that is on its way. @param {number} millis */
function readIn(millis) {
  const mine = ++turn;
  const wanted = () => mine === turn;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    if (document.hidden) return;
    const started = performance.now();
    let rest = 0;
    try {
      await read(wanted);
      rest = REST * (performance.now() - started);
    } catch (failure) {
      if (!wanted()) return;
      if (failure instanceof Failure && failure.status === 401) return askForToken();
      showFailure(/** @type {Error} */ (failure));
    }
    if (wanted()) readIn(Math.max(PERIOD_MILLIS, rest));
  }, millis);
}

/** @param {() => boolean} wanted whether nothing has overtaken this read */
async function read(wanted) {
  const askedAt = Date.now();
  const { now, items } = await declarations();
  if (!wanted()) return;
  known = items;
  const address = new Address();
  if (!address.place && items.length) {
    const first = await firstWithRows(items);
    return wanted() && amend(Address.of(first));
  }
  const declared = showFrame(address, items);
  if (declared && shown) {
    const { view } = shown;
    const complete = await view.complete(address, now);
    if (wanted()) amend(complete);
    if (!wanted()) return;
    const { draw, ...result } = await view.read(address);
    if (!wanted()) return;
    byId('view').dataset.answer = 'drawn';
    draw();
    showSnippets(declared, result);
    showProblems(result.answer.problems);
    showFreshness({ declared, answer: result.answer, now, askedAt });
  }
  say(byId('error'), null);
}

/** Shows all but the answer, and returns what the address names. @param {Address} address @param {Declared[]} items */
function showFrame(address, items) {
  const declared = items.find((item) => Address.of(item).place === address.place);
  showLinks(items, declared);
  showHeader(declared);
  if (!declared) withdrawFreshness(null);
  byId('login').hidden = true;
  byId('nothing').hidden = items.length > 0;
  byId('missing').hidden = Boolean(declared) || !items.length || !address.place;
  byId('view').hidden = !declared;
  if (declared) {
    const shape = JSON.stringify([address.place, declared.description, declared.periods]);
    if (shown?.shape !== shape) {
      if (shown?.place !== address.place) scrollTo(0, 0);
      withdrawFreshness(null);
      shown = { place: address.place, shape, view: (declared.type === 'TOPK' ? rankingView : rollupView)(declared) };
      byId('controls').replaceChildren(...shown.view.controls);
      byId('view').dataset.answer = 'none';
    }
    shown.view.show(address, declared, items);
  }
  return declared;
}

/** Through an outage the last answer stays, dimmed, but only under the choice that it answers. @param {Error} failure */
function showFailure(failure) {
  const refused = failure instanceof Failure && failure.status === 400;
  const { dataset } = byId('view');
  if (refused || dataset.answer !== 'drawn') dataset.answer = 'none';
  say(byId('error'), `${sentence(failure.message)}${refused ? '' : ' Trying again.'}`);
  withdrawFreshness(refused ? null : 'Not updating');
}

function askForToken() {
  known = null;
  showFrame(new Address(), []);
  say(byId('error'), token() && 'The server refused this token.');
  byId('nothing').hidden = true;
  byId('login').hidden = false;
  byId('token').focus();
}

byId('login').addEventListener('submit', (event) => {
  event.preventDefault();
  keepToken(/** @type {HTMLInputElement} */ (byId('token')).value.trim());
  readIn(0);
});
addEventListener('hashchange', () => {
  const { dataset } = byId('view');
  if (dataset.answer === 'drawn') dataset.answer = 'overtaken';
  readIn(document.activeElement instanceof HTMLInputElement ? TYPING_MILLIS : 0);
  if (known) showFrame(new Address(), known);
});
document.addEventListener('visibilitychange', () => readIn(0));
readIn(0);
