// @ts-check
// The read on show, as lines to paste. Names are quoted for the shell and for Java, so that none becomes code.
import { pathOf, token } from './api.js';
import { byId, say } from './dom.js';

/**
 * @typedef {import('./api.js').Declared} Declared
 * @typedef {import('./api.js').Body} Body
 * @typedef {{body: Body, search?: Body | null, answer: import('./api.js').Answer}} Read `search` is the body that finds a value
 */

/** JSON's escapes are also Java's. Those added here keep what a terminal would act on out of the clipboard. */
const literal = (/** @type {unknown} */ value) =>
  JSON.stringify(value).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (hidden) => `\\u${hidden.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {string[]} values */
const list = (values) => `List.of(${values.map(literal).join(', ')})`;

/** @param {string} start @param {(string | false | undefined)[]} calls */
const chain = (start, calls) => `${[start, ...calls].filter(Boolean).join('\n  .')};`;

/** @param {string} text */
const shell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Declared} declared @param {Read} read */
export function showSnippets(declared, read) {
  const path = pathOf(declared);
  say(byId('curl'), [curl(path, read.body), ...(read.search ? [curl(`${path}/position`, read.search)] : [])].join('\n'));
  say(byId('java'), (declared.type === 'TOPK' ? readRanking : readRollup)(declared, read).filter(Boolean).join('\n'));
}

/** @param {string} path @param {Body} body */
const curl = (path, body) => [
  `curl ${shell(new URL(path, location.href).href)}`,
  ...(token() ? ['-H "Authorization: Bearer $PODIUM_READ_TOKEN"'] : []),
  "-H 'Content-Type: application/json'",
  `-d ${shell(literal(body))}`,
].join(' \\\n  ');

/** The calls that a ranking and a rollup share. @param {Declared} declared @param {Body} body */
const narrowing = ({ type, database, table, name }, { entity, dimensionValues = {}, period }) => [
  `${type === 'TOPK' ? 'ranking' : 'rollup'}(${[database, table, name].map(literal).join(', ')})`,
  entity !== undefined && `of(${literal(entity)})`,
  ...Object.entries(dimensionValues).map((pair) => `where(${pair.map(literal).join(', ')})`),
  period !== undefined && `period(${literal(period)})`,
];

/** @param {Declared} declared @param {Read} read */
function readRanking(declared, { body, search }) {
  const { versus, among, limit } = body;
  return [
    chain('Ranking ranking = podium', narrowing(declared, body)),
    `Page top = ranking.${among ? `among(${list(among)})` : `top(${literal(limit)})`};`,
    versus && `Comparison versus = ranking.${typeof versus === 'string' ? `compare(${literal(versus)}`
      : `comparePeriod(${literal(versus.topk ?? declared.name)}, ${literal(versus.period)}`}, top);`,
    search && `Standing found = ranking.standing(${literal(search.value)}, ${search.around});`,
  ];
}

/** @param {Declared} declared @param {Read} read */
function readRollup(declared, { body, answer }) {
  const { groupBy, interval, from, to } = body;
  return [
    chain('RollupResult sums = podium', [
      ...narrowing(declared, body),
      groupBy && `groupBy(${list(groupBy)})`,
      interval && `interval(Interval.${interval.toUpperCase()})`,
      `between(Instant.parse(${literal(from)}),\n           Instant.parse(${literal(to)}))`,
    ]),
    'adjustments' in answer && 'RollupResult.Totals adjustments = sums.adjustments();',
  ];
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
