// @ts-check
// The read on show, as lines to paste. Names are quoted for the shell and for Java, so that none becomes code.
import { pathOf, token } from './api.js';
import { byId, say } from './dom.js';

/**
 * @typedef {{entity?: string, dimensionValues?: Record<string, string>, limit?: number,
 *   from?: string, to?: string, interval?: string}} Body
 */

/** JSON's escapes are also Java's. Those added here keep what a terminal would act on out of the clipboard. */
const literal = (/** @type {unknown} */ value) =>
  JSON.stringify(value).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (hidden) => `\\u${hidden.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {string} text */
const shell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {import('./api.js').Declared} declared @param {Body} body */
export function showSnippets(declared, body) {
  say(byId('curl'), [
    `curl ${shell(new URL(pathOf(declared), location.href).href)}`,
    ...(token() ? ['-H "Authorization: Bearer $PODIUM_READ_TOKEN"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shell(literal(body))}`,
  ].join(' \\\n  '));

  const names = [declared.database, declared.table, declared.name].map(literal).join(', ');
  const narrowing = [
    ...(body.entity === undefined ? [] : [`of(${literal(body.entity)})`]),
    ...Object.entries(body.dimensionValues ?? {}).map((pair) => `where(${pair.map(literal).join(', ')})`),
  ];
  const calls = declared.type === 'TOPK'
    ? ['Page top = podium', `ranking(${names})`, ...narrowing, `top(${body.limit})`]
    : ['RollupResult sums = podium', `rollup(${names})`, ...narrowing, `interval(Interval.${body.interval?.toUpperCase()})`,
      `between(Instant.parse(${literal(body.from)}),\n           Instant.parse(${literal(body.to)}))`];
  say(byId('java'), `${calls.join('\n  .')};`);
}

for (const button of document.querySelectorAll('button')) {
  const source = button.dataset.copies;
  if (!source) continue;
  // Only a secure origin has a clipboard.
  button.hidden = !navigator.clipboard;
  button.addEventListener('click', async () => {
    await navigator.clipboard.writeText(byId(source).textContent ?? '');
    button.textContent = 'Copied';
    setTimeout(() => (button.textContent = 'Copy'), 1500);
  });
}
